# SPDX-License-Identifier: BSD-3-Clause
"""Which callers get the fixes that redirect the program's imports, and when those stand down."""
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from support import install, jobs

HERE = Path(__file__).parent
LIBRARIES = install.BUILD / ".libs"
# The job tells a fixed caller by the defects of these two.
LOCAL, PEERS = "null_empty_buffers", "neighbor_allgather_one_way"
COVERED = {"program", "pmpi", "early"}


@pytest.fixture
def callers(tmp_path):
    """Runs callers.c, and returns the job and each rank's callers that were fixed."""
    copies = [shutil.copy(LIBRARIES / "caller_library.so", tmp_path / name)
              for name in ("early.so", "late.so")]

    def run(*wrapper, env=None):
        job = jobs.mpirun(2, *wrapper, install.BUILD / "job-callers", "callers", *copies,
                          env={**jobs.DETAILS, **(env or {})})
        job.assert_passed()
        assert len(re.findall(r"rank \d: \w+ is (fixed|stock)", job.stdout)) == 11, str(job)
        return job, [set(re.findall(rf"rank {rank}: (\w+) is fixed", job.stdout))
                     for rank in (0, 1)]
    return run


@pytest.mark.brief
def test_c_callers_that_are_loaded_before_mpi_init(callers):
    job, fixed = callers()
    assert fixed == [COVERED, COVERED | {"edge"}], str(job)
    assert job.count(LOCAL) == 2 * len(COVERED) and job.messages == []


def test_a_profiler_sees_each_redirected_call_once(callers):
    job, fixed = callers("env", f"LD_PRELOAD={LIBRARIES / 'profiler.so'}")
    # The profiler was there in time, and the late library goes through it.
    assert fixed == [COVERED | {"late"}, COVERED | {"late", "edge"}], str(job)
    assert Counter(re.findall(r"profiled (\w+)", job.stdout)) == {
        "Comm_rank": 2, "Pack": 6, "Neighbor_allgather": 2, "Comm_free": 2}


@pytest.mark.once
def test_no_caller_is_redirected_with_the_parameter_off(callers):
    job, fixed = callers(env={"OMPI_MCA_hotfix_redirect_imports": 0})
    assert fixed == [set(), set()], str(job)
    assert job.states(LOCAL) == job.states(PEERS) == {"off"} and job.messages == []


@pytest.mark.once
def test_a_refused_redirection_on_one_rank(callers):
    # UCX's memory hooks may leave the program's imports writable, and then nothing is refused.
    job, fixed = callers(install.SOURCE / "tests/common/only_on.sh", 0,
                         f"LD_PRELOAD={LIBRARIES / 'hardened.so'}", env={"UCX_MEM_EVENTS": "no"})
    assert fixed == [set(), COVERED], str(job)
    assert [line.state for line in job.fixes(LOCAL)] == ["stood-down", "active"]
    assert job.states(PEERS) == {"stood-down"}
    assert any("calls of MPI be redirected" in message for message in job.messages)


def test_an_mpi4py_caller():
    job = jobs.mpi4py(2, HERE / "callers.py")
    job.assert_fixed_by("topo_map_surplus")
    job.assert_fixed_by("info_empty_value")


@pytest.mark.real_world
def test_fortran_callers(tmp_path):
    subprocess.run(["mpifort", HERE / "callers.f90", "-o", tmp_path / "callers"], check=True)
    job = jobs.mpirun(2, tmp_path / "callers")
    job.assert_passed()
    assert job.count("topo_map_surplus") == 3
