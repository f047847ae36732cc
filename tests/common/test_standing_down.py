# SPDX-License-Identifier: BSD-3-Clause
"""On a host that it cannot verify, a build says why once, and the job runs as on stock."""
import fcntl
import shutil
import subprocess
from pathlib import Path

import pytest

from support import cases, install, jobs

JOB = install.BUILD / "job-common"
NAMED = {**cases.variables("osc-ucx"), "OMPI_MCA_coll": "safebasic,self,basic,libnbc",
         "OMPI_MCA_osc": "ucxfix", "OMPI_MCA_pml": "sync,ob1"}
# Building for the other series takes most of a minute.
builds_other_series = pytest.mark.thorough


@pytest.fixture
def other_series():
    """A directory of plugins that were compiled with the other series' headers."""
    series = "5.0" if install.release_in("4.1") else "4.1"
    download = subprocess.run([install.SOURCE / "scripts/debian-headers", series],
                              capture_output=True, text=True)
    if download.returncode:
        jobs.lacking(download.stderr)
    headers, build = download.stdout.strip(), install.BUILD / "other-series"
    build.mkdir(exist_ok=True)
    with open(build / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for command in ([install.SOURCE / "configure", "CFLAGS=-O0", f"--libdir={build}/lib"],
                        ["make", "-j2", "install-pluginLTLIBRARIES", f"OMPI_SERIES={series}",
                         f"OMPI_CPPFLAGS=-isystem {headers}/openmpi -isystem {headers}"]):
            if command[0] == "make" or not (build / "Makefile").exists():
                subprocess.run(command, cwd=build, env=jobs.environment(), check=True)
        yield build / "lib/ompi-hotfix"


def stands_down(job):
    job.assert_passed()
    [message] = job.messages
    assert "standing down" in message
    assert {state for process in job.processes for state in process.states.values()} == {
        "stood-down"}
    assert "mca_" not in job.output, str(job)
    return message


@pytest.mark.parametrize("env", [{}, NAMED], ids=["by-priority", "by-name"])
def test_unknown_layout(env):
    preload = f"LD_PRELOAD={install.BUILD / '.libs/other_layout.so'}"
    message = stands_down(jobs.mpirun(2, "env", preload, "GROW_CLASS=ompi_communicator_t_class",
                                      JOB, "healthy", env=env))
    assert "ompi_communicator_t takes" in message and "--with-ompi-source" in message


@pytest.mark.parametrize("structure, off, on", [
    ("ompi_win_t", ["rma_hints"], ["coll_mixed_types", "truncated_receive"]),
    ("ompi_request_t", ["coll_mixed_types", "truncated_receive"], ["rma_hints"])])
def test_an_unknown_layout_turns_off_only_its_readers(structure, off, on):
    preload = f"LD_PRELOAD={install.BUILD / '.libs/other_layout.so'}"
    job = jobs.mpirun(2, "env", preload, f"GROW_CLASS={structure}_class", JOB, "healthy",
                      env=cases.variables("ob1"))
    job.assert_passed()
    [message] = job.messages
    assert f"{structure} takes" in message and "--with-ompi-source" in message
    assert all(job.states(fix) == {"stood-down"} for fix in off), str(job)
    assert all(job.states(fix) == {"active"} for fix in on), str(job)


@builds_other_series
@pytest.mark.parametrize("env", [{}, NAMED], ids=["by-priority", "by-name"])
def test_another_series(env, other_series):
    message = stands_down(jobs.mpirun(2, JOB, "healthy",
                                      env={**env, **jobs.plugin_path(other_series)}))
    assert f"this is Open MPI {install.VERSION}, and the plugins were built for" in message


@builds_other_series
def test_a_plugin_of_another_build_stands_down_alone(other_series, tmp_path):
    shutil.copytree(install.PLUGINS, tmp_path, dirs_exist_ok=True)
    shutil.copy(other_series / "mca_osc_ucxfix.so", tmp_path)
    job = jobs.mpirun(2, JOB, "healthy", env=jobs.plugin_path(tmp_path))
    job.assert_passed()
    [message] = job.messages
    assert "mca_osc_ucxfix.so" in message and "another build" in message
    assert job.processes[0].plugins == {"coll", "pml", "hook"}


@pytest.mark.releases("6.0")
def test_a_later_release_of_an_unfinished_series():
    preload = f"LD_PRELOAD={install.BUILD / '.libs/other_layout.so'}"
    message = stands_down(jobs.mpirun(2, "env", preload, "CALL_ITSELF=Open MPI v6.0.0rc99,",
                                      JOB, "healthy"))
    assert "install a later ompi-hotfix" in message


@pytest.mark.releases("6.0")
def test_a_program_of_the_standard_abi(tmp_path):
    shown = subprocess.check_output([install.OMPI_BIN / "mpicc", "--showme:incdirs"], text=True)
    include = Path(shown.split()[0])
    subprocess.run(["cc", install.SOURCE / "tests/common/standard_abi.c", "-o", tmp_path / "job",
                    f"-I{include}/standard_abi", f"-L{include.parent}/lib", "-lmpi_abi"],
                   check=True)
    job = jobs.mpirun(2, tmp_path / "job")
    assert job.status == 0, str(job)
    [message] = job.messages
    assert "standard ABI" in message
