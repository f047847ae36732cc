# SPDX-License-Identifier: BSD-3-Clause
"""Early messages, beyond the plain cases."""
from pathlib import Path

import pytest

from support import cases, install, jobs

INJECTED = ["env", f"LD_PRELOAD={install.REPRODUCERS / 'early-injector.so'}"]
AFFECTED = "4.1,5.0.0-5.0.3"
UNTIL_SENT = {"EARLY_UNTIL": "sent"}


def pickled_alltoall(ranks, env=None, **options):
    python = install.mpi4py_python() or jobs.lacking("this install has no mpi4py")
    job = jobs.mpirun(ranks, *INJECTED, python, "-m", "mpi4py",
                      Path(__file__).with_name("pickled_alltoall.py"),
                      env={**cases.variables("ob1"), **(env or {})}, **options)
    assert "injector:" in job.output, str(job)
    return job


def test_mpi4py_pickled_alltoall():
    pickled_alltoall(4).assert_fixed_by("early_message")


@pytest.mark.stock
@pytest.mark.releases(AFFECTED)
def test_mpi4py_pickled_alltoall_fails_on_stock():
    assert pickled_alltoall(4, fixed=False, limit=15).verdict in ("hang", "crash")


@pytest.mark.thorough
@pytest.mark.releases("4.1.4,5.0.3")
def test_mpi4py_pickled_alltoall_at_the_reported_size():
    job = pickled_alltoall(128, {"EARLY_MS": "5000"}, limit=900)
    job.assert_fixed_by("early_message")
    assert len(job.processes) == 128 and job.messages == [], str(job)


def injected(ranks, *arguments, env=None, wrapper=(), **options):
    job = jobs.mpirun(ranks, *wrapper, *INJECTED, install.REPRODUCE, *arguments,
                      env={**cases.variables("ob1"), **(env or {})}, **options)
    assert "injector:" in job.output, str(job)
    return job


@pytest.mark.releases("4.1,5.0")  # 6.0's monitor crashes in MPI_Init
def test_with_pml_monitoring():
    # coll/monitoring reads uninitialised memory for an intercommunicator, so malloc gives zeros.
    zeros = {"MALLOC_PERTURB_": "255", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    job = injected(4, "early_message", "intercomm", "dup",
                   env={"OMPI_MCA_pml": "ob1,monitoring", "OMPI_MCA_pml_monitoring_enable": "1",
                        "OMPI_MCA_pml_monitoring_enable_output": "1", "EARLY_MS": "100", **zeros})
    assert "# POINT TO POINT" in job.output, str(job)
    job.assert_fixed_by("early_message")


def test_early_peers_need_no_plugin():
    unpatched = [install.SOURCE / "tests/common/only_on.sh", "0", "OMPI_MCA_pml=^sync,ucx,cm"]
    job = injected(2, "early_message", "dup", wrapper=unpatched, env={**UNTIL_SENT, **jobs.DETAILS})
    assert ["pml" in process.plugins for process in job.processes] == [False, True], str(job)
    job.assert_passed()
    if install.release_in(AFFECTED):
        # The second duplicate has the index of the first, so its messages could be stragglers.
        assert job.hits("early_message") == job.exposures("early_message") == 6, str(job)


@pytest.mark.releases(AFFECTED)
@pytest.mark.parametrize("constructor, env", [
    pytest.param("intercomm", {"EARLY_MS": "1500"}, marks=pytest.mark.thorough),
    ("dup", UNTIL_SENT)], ids=["intercomm", "dup"])
def test_past_the_limit_the_constructor_fails(constructor, env):
    job = injected(2, "early_message", constructor,
                   env={"OMPI_MCA_pml_sync_early_limit": "2000", **env})
    assert job.verdict == "error" and "ERROR rank 1: construct(" in job.output, str(job)
    assert len(job.messages) == 1 and "pml_sync_early_limit is 2000" in job.messages[0], str(job)


@pytest.mark.parametrize("fix, constructor", [
    pytest.param("early_message", "dup", marks=pytest.mark.releases(AFFECTED)),
    pytest.param("early_group_message", "from_group", marks=pytest.mark.releases("5.0"))])
def test_messages_for_a_freed_communicator_are_not_kept(fix, constructor):
    job = jobs.reproduce(4, "abandoned_messages", constructor,
                         env={**cases.variables("ob1"), "OMPI_MCA_pml_sync_early_limit": "2000"})
    job.assert_fixed_by(fix)
    assert job.messages == []


@pytest.mark.releases("5.0")
def test_past_the_limit_a_constructor_from_groups_fails():
    job = injected(2, "early_group_message", 1,
                   env={"OMPI_MCA_pml_sync_early_limit": "1", "EARLY_RANK": "0", **UNTIL_SENT})
    assert job.verdict == "error" and "ERROR rank 0: MPI_Comm_create" in job.output, str(job)
    assert len(job.messages) == 1 and "pml_sync_early_limit is 1." in job.messages[0], str(job)


@pytest.mark.releases("5.0")
def test_constructor_from_groups_beside_a_thread_without_the_injector():
    jobs.reproduce(2, "early_group_message", 100, env=cases.variables("ob1")).assert_passed()


def in_sessions(**options):
    return injected(2, "from_group_in_sessions", **options)


# Stock 5.0.3 cannot start a second session after the first has ended.
@pytest.mark.releases("5.0.7-5.0.99")
def test_one_session_after_another():
    """A job in which stock's later session does not find a peer's segment is run again."""
    for _ in range(3):
        job = in_sessions(env={"EARLY_RANK": "0", **UNTIL_SENT})
        if "failed during shared memory initialization" not in job.output:
            break
    job.assert_passed()


@pytest.mark.stock
@pytest.mark.releases("5.0.7-5.0.99")
def test_one_session_after_another_fails_on_stock():
    job = in_sessions(env={"EARLY_RANK": "0", "REPRODUCE_STALL": "4"}, fixed=False, limit=15)
    assert job.verdict in ("hang", "crash"), str(job)
