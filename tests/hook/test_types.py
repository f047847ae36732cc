# SPDX-License-Identifier: BSD-3-Clause
"""Every predefined reduction against plain C, and every external32 format against the standard."""
import re

import pytest

from support import cases, install, jobs

JOB = install.BUILD / "job-types"
WITH_REAL16 = {"OMPI_MCA_hotfix_enable": "real16_reductions", **jobs.DETAILS}
LOCALLY = ["local", "three-buffers"]
AVX = pytest.mark.component("op/avx")


def sweep(ranks, places, env, **options):
    job = jobs.mpirun(ranks, JOB, "every_reduction", *places, env={**WITH_REAL16, **env}, **options)
    assert int(re.search(r"^TRIALS (\d+)", job.stdout, re.M)[1]) > 250, str(job)
    return job


def test_every_reduction_gives_cs_answer():
    sweep(2, [*LOCALLY, "collectives", "accumulates"], {}).assert_passed()


@pytest.mark.brief
def test_every_reduction_without_vectors():
    job = sweep(1, LOCALLY, {"OMPI_MCA_op": "^avx"})
    job.assert_passed()
    assert [line.state for line in job.fixes("avx_saturated_sum")] == ["not-in-use"]


# The bits are those of op_avx_support. The first test has all that the CPU has.
@AVX
@pytest.mark.parametrize("level", [0x1f, 0x3f], ids=["avx", "avx2"])
def test_every_reduction_with_narrower_vectors(level):
    sweep(1, LOCALLY, {"OMPI_MCA_op_avx_support": level}).assert_passed()


@pytest.mark.thorough
@pytest.mark.parametrize("setting", [
    pytest.param(f"osc-{name}", marks=pytest.mark.component(f"osc/{name}"))
    for name in ("rdma", "ucx")])
def test_every_accumulate_on_other_components(setting):
    sweep(2, ["accumulates"], cases.variables(setting)).assert_passed()


@AVX
@pytest.mark.stock
def test_stock_gets_wrong_only_what_the_fixes_name():
    job = sweep(1, LOCALLY, {}, fixed=False)
    known = (r"MPI_SUM MPI_(U?INT(8|16)_T|(UN)?SIGNED_CHAR|(UNSIGNED_)?SHORT|INTEGER[12]) in local"
             r"|MPI_M(IN|AX) MPI_(OFFSET|UNSIGNED_LONG) |\w+ MPI_(REAL16|COMPLEX32) ")
    found = re.findall(r"^MISMATCH (.*)", job.stdout, re.M)
    assert found and [line for line in found if not re.match(known, line)] == []


def test_ranks_agree_on_a_result_if_one_lacks_the_fixes():
    job = jobs.mpirun(2, install.SOURCE / "tests/common/only_on.sh", 1,
                      "OMPI_MCA_hotfix_disable=offset_order", JOB, "same_minimum", env=jobs.DETAILS)
    job.assert_passed()
    assert job.fixes("offset_order")[0].state == "stood-down" and job.hits("offset_order") == 1


@pytest.mark.brief
@pytest.mark.parametrize("program", ["every_external_format", "external_limits"])
def test_external32(program):
    jobs.mpirun(1, JOB, program).assert_fixed_by("external32_formats")


@pytest.mark.releases("4.1.4")
@pytest.mark.component("io/romio321")
def test_romio_keeps_stocks_external32(tmp_path):
    jobs.mpirun(1, JOB, "longs_through_romio", tmp_path / "longs",
                env={"OMPI_MCA_io": "romio321"}).assert_passed()
