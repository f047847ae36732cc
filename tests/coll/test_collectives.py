# SPDX-License-Identifier: BSD-3-Clause
"""coll/safebasic beyond the plain cases: mpi4py, errors, healthy calls, switches, odd jobs."""
import re
from pathlib import Path

import pytest

import platforms
from support import cases, install, jobs

JOB = install.BUILD / "job-coll"
BASIC = cases.variables("basic")
SELECTIONS = pytest.mark.parametrize("env", [{}, BASIC], ids=["defaults", "basic"])
FIXES = {fix: entry for fix, entry in install.catalogue().items() if entry.plugin == "coll"}
CASES = [case for case in cases.ALL if case.fix in FIXES and case.applies]
SAMPLES = {case.fix: case for case in reversed(CASES)}
UNPATCHED = "OMPI_MCA_opal_mca_base_component_path=SYSTEM_DEFAULT"


def mpi4py_scatter(**options):
    return jobs.mpi4py(4, Path(__file__).with_name("intercomm_scatter.py"), env=BASIC, **options)


def test_mpi4py_intercommunicator_scatter():
    mpi4py_scatter().assert_fixed_by("inter_scatter_wait")


@pytest.mark.stock
@pytest.mark.releases("4.1,5.0")
def test_mpi4py_intercommunicator_scatter_fails_on_stock():
    job = mpi4py_scatter(fixed=False, limit=40)
    assert job.verdict == "crash" or "AssertionError" in job.output, str(job)


@pytest.mark.parametrize("failure", ["truncation", "no_memory"])
def test_an_error_reaches_the_handler_and_leaks_no_request(failure):
    job = jobs.mpirun(3, JOB, failure)
    job.assert_fixed_by("alltoall_in_place")
    assert job.messages == []


def sums(fixed, env):
    job = jobs.mpirun(5, JOB, "sums", "inter", env=env, fixed=fixed)
    job.assert_passed()
    assert not fixed or job.count("inter_reduce_scatter") > 0
    return sorted(re.findall(r"^BITS .*", job.stdout, re.M))


@SELECTIONS
def test_floating_point_sums_are_stock_s_bit_for_bit(env):
    stock = sums(False, env)
    assert len(stock) == 5 * 4 * 3 * 10
    assert sums(True, env) == stock


def traffic(ranks, fixed, directory):
    """How many messages and bytes each rank sent to each, as stock's own monitor counts them."""
    directory.mkdir()
    monitored = platforms.mca(pml_monitoring_enable=2, pml_monitoring_enable_output=3,
                              pml_monitoring_filename=directory / "rank")
    job = jobs.mpirun(ranks, JOB, "moves", env=monitored, fixed=fixed)
    job.assert_passed()
    assert not fixed or job.states("coll_mixed_types") == {"active"}
    return sorted(line for path in directory.iterdir()
                  for line in re.findall(r"^[IE]\t.*msgs sent", path.read_text(), re.M))


@pytest.mark.releases("4.1,5.0")  # 6.0's monitor crashes in MPI_Init
@pytest.mark.parametrize("ranks", [4, *(pytest.param(size, marks=pytest.mark.thorough)
                                        for size in (2, 7, 16))])
def test_contiguous_data_keeps_stock_s_messages(ranks, tmp_path):
    stock = traffic(ranks, False, tmp_path / "stock")
    assert len(stock) >= ranks * (ranks - 1)
    assert traffic(ranks, True, tmp_path / "fixed") == stock


@pytest.mark.thorough
@pytest.mark.parametrize("form", ["blocking", "i", "persistent"])
@pytest.mark.parametrize("ranks, calls", [(2, "reduce_scatter"), (2, "block"),
                                          (2, "allgather allgatherv"), (3, "inter allgatherv")])
def test_totals_past_2_to_the_31(ranks, calls, form):
    jobs.reproduce(ranks, "coll_large_totals", *calls.split(), form, limit=400).assert_passed()


@pytest.mark.thorough
@pytest.mark.releases("6.0")
def test_a_block_of_more_than_2_to_the_32_elements():
    jobs.reproduce(2, "large_repetition", limit=400).assert_passed()


def each_sample(thorough):
    """One case for each fix. Large totals take gigabytes, so CI leaves them to the plain case."""
    return pytest.mark.parametrize("case", [
        pytest.param(case, id=fix, marks=[pytest.mark.thorough] * (thorough or "slow" in case.name))
        for fix, case in SAMPLES.items()])


@pytest.mark.once
@each_sample(thorough=False)
def test_a_fix_works_with_all_others_off(case):
    job = case.run(True, platforms.mca(hotfix_disable="all", hotfix_enable=case.fix))
    job.assert_fixed_by(case.fix)


@each_sample(thorough=True)
def test_a_fix_that_is_off_leaves_its_defect(case):
    job = case.run(True, {**platforms.mca(hotfix_disable=case.fix), "REPRODUCE_STALL": 5})
    assert job.verdict != "pass" or not case.always_fails_on_stock, str(job)


@pytest.mark.parametrize("fix", [pytest.param(fix, marks=pytest.mark.thorough) for fix in SAMPLES])
def test_healthy_calls_with_one_fix_off(fix):
    for program in ("sums", "moves"):
        job = jobs.mpirun(3, JOB, program, "inter", env=platforms.mca(hotfix_disable=fix))
        job.assert_passed()
        assert job.states(fix) == {"off"}


@SELECTIONS
def test_a_half_patched_job_computes_stock_s_sums(env):
    only_on = [install.SOURCE / "tests/common/only_on.sh", 1, UNPATCHED]
    results = [jobs.mpirun(3, *only_on, JOB, "sums", "inter", env=env, fixed=fixed)
               for fixed in (False, True)]
    for job in results:
        job.assert_passed()
    stock, mixed = (sorted(re.findall(r"^BITS .*", job.stdout, re.M)) for job in results)
    assert stock and mixed == stock
    assert results[1].states("inter_reduce_scatter") == {"stood-down"}
