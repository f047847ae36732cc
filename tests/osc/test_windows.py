# SPDX-License-Identifier: BSD-3-Clause
"""One-sided jobs that are more than a line of reproducers/osc.cases."""
import os
import subprocess
from pathlib import Path

import pytest

from common.test_surroundings import fail_each_allocation
from support import cases, install, jobs

UCX, RDMA = cases.variables("osc-ucx"), cases.variables("osc-rdma", "impatient")
TCP = cases.variables("osc-ucx", "ucx-tcp")
FIXES = [fix for fix, entry in install.catalogue().items() if entry.plugin == "osc"]
UCP_DEVICE = install.BUILD / "job-ucp-device"
FLAVORS = ["create", "allocate", "dynamic"]


def with_unpatched_rank(rank, *arguments, env):
    return jobs.mpirun(2, install.SOURCE / "tests/common/only_on.sh", rank,
                       "OMPI_MCA_opal_mca_base_component_path=SYSTEM_DEFAULT", install.REPRODUCE,
                       *arguments, env=env)


def test_the_refcount_fix_alone():
    job = jobs.reproduce(2, "ucx_attach_refcount", 32, env={
        **UCX, "OMPI_MCA_hotfix_disable": "all", "OMPI_MCA_hotfix_enable": "ucx_attach_refcount"})
    job.assert_fixed_by("ucx_attach_refcount")
    assert job.states("ucx_dynamic_windows") == {"off"}


@pytest.mark.parametrize("fix, unpatched, reproducer", [("ucx_requests", 1, "ucx_requests"),
                                                        ("rma_progress", 0, "rma_progress")])
def test_a_local_fix_beside_an_unpatched_peer(fix, unpatched, reproducer):
    job = with_unpatched_rank(unpatched, reproducer, "create", env=UCX)
    job.assert_fixed_by(fix)
    assert job.states("ucx_dynamic_windows") == {"stood-down"}


def test_rdma_keeps_its_table_beside_an_unpatched_peer():
    job = with_unpatched_rank(0, "many_regions", 40, env=RDMA)
    job.assert_passed()
    assert job.states("rdma_attach_limit") == {"stood-down"}


def test_a_site_that_excludes_ucx_does_not_get_it_back():
    job = jobs.reproduce(2, "many_regions", 100, env={**UCX, "OMPI_MCA_osc": "^ucx,pt2pt"})
    job.assert_fixed_by("rdma_attach_limit")
    assert job.count("ucx_dynamic_windows") == 0


NO_TCP_OSC = cases.variables("no-tcp-osc")


@pytest.mark.releases("4.1")
def test_an_excluded_component_stays_unloaded_while_another_serves():
    def opens_pt2pt(env):
        job = jobs.reproduce(2, "window_without_component", *FLAVORS,
                             env={**env, "LD_DEBUG": "files"})
        job.assert_passed()
        return "mca_osc_pt2pt.so" in job.output
    assert not opens_pt2pt(NO_TCP_OSC)
    assert opens_pt2pt({**NO_TCP_OSC, **cases.variables("tcp")})


@pytest.mark.releases("4.1")
@pytest.mark.parametrize("difference", [
    "OMPI_MCA_opal_mca_base_component_path=SYSTEM_DEFAULT",
    pytest.param("OMPI_MCA_osc=^ucx", marks=pytest.mark.thorough)], ids=["unpatched", "served"])
def test_a_window_that_only_some_ranks_could_make_fails_as_on_stock(difference):
    job = jobs.mpirun(2, install.SOURCE / "tests/common/only_on.sh", 1, difference,
                      install.REPRODUCE, "window_without_component", "create",
                      env={**NO_TCP_OSC, **cases.variables("tcp")})
    assert ": MPI_ERR_WIN" in job.stdout and job.verdict == "error", str(job)


@pytest.mark.releases("4.1")
def test_windows_on_a_split_are_distinct_beside_unpatched_ranks():
    """Rank 0 makes one pair's file under stock's name, and rank 2 the other's under ours."""
    jobs.mpirun(4, "env", f"LD_PRELOAD={install.REPRODUCERS / 'pause-injector.so'}",
                install.SOURCE / "tests/common/only_on.sh", 0,
                "OMPI_MCA_opal_mca_base_component_path=SYSTEM_DEFAULT", install.REPRODUCE,
                "windows_on_split", *FLAVORS, env=RDMA).assert_fixed_by("windows_on_split")


@pytest.mark.once
def test_the_plugin_does_not_load_ucx():
    needed = subprocess.run(["readelf", "--dynamic", install.PLUGINS / "mca_osc_ucxfix.so"],
                            capture_output=True, text=True, check=True).stdout
    assert "libmpi" in needed and "libuc" not in needed


@pytest.mark.parametrize("fixed, arguments", [
    (False, "origin target"), (True, "origin target compute alone"), (True, "origin compute"),
    (True, "target compute")])
def test_memory_that_only_ucp_can_reach(fixed, arguments):
    job = jobs.mpirun(2, UCP_DEVICE, "device_windows", *arguments.split(), env=UCX, fixed=fixed)
    job.assert_passed()
    assert (job.count("ucx_dynamic_windows") > 0) == fixed


def test_a_put_over_tcp_is_one_exchange():
    where = "beside-rdma" if any(Path("/sys/class/infiniband").glob("*")) else "alone"
    job = jobs.mpirun(2, UCP_DEVICE, "checked_puts", where, env=TCP)
    job.assert_fixed_by("ucx_dynamic_windows")


def test_ucp_is_told_of_threads_and_neighbours():
    jobs.mpirun(2, UCP_DEVICE, "serialized_worker", env=UCX).assert_fixed_by("ucx_dynamic_windows")


def test_mpi4py_attaches_its_objects():
    job = jobs.mpi4py(2, Path(__file__).with_name("pickles_on_demand.py"), env=UCX)
    job.assert_fixed_by("ucx_dynamic_windows")


@pytest.mark.thorough
def test_no_memory_in_our_windows():
    def run(wrapper, env):
        # A program that stock gets right, since a window that we cannot make is left to it.
        job = jobs.mpirun(2, *wrapper, install.REPRODUCE, "window_segments", 2, env={**UCX, **env})
        # Once a rank has left with its error, UCX may end the other for the loss of its peer.
        if "ERROR rank" in job.stdout and ("ucs_fatal_error_message" in job.stderr
                                           or "shmat(" in job.stdout):
            job.stdout = job.stdout.replace(": crash\n", ": lost its peer\n")
            job.stderr = "\n".join(line for line in job.stderr.splitlines() if "failing at" in line)
        return job
    assert fail_each_allocation(run) > 10


@pytest.mark.thorough
@pytest.mark.parametrize("env", [UCX, RDMA], ids=["ucx", "rdma"])
@pytest.mark.parametrize("fix", FIXES)
def test_a_healthy_job_without_one_fix(fix, env):
    job = jobs.mpirun(2, install.BUILD / "job-common", "healthy",
                      env={**env, "OMPI_MCA_hotfix_disable": fix})
    job.assert_passed()
    assert job.count(fix) == 0


PLACES = [
    pytest.param(3, None, UCX, FLAVORS, id="ucx"),
    pytest.param(3, None, TCP, FLAVORS, id="ucx-tcp"),
    pytest.param(4, "2,2", UCX, ["dynamic"], id="ucx-two-nodes"),
    pytest.param(3, None, RDMA, FLAVORS, id="rdma"),
    pytest.param(4, "2,2", RDMA, FLAVORS, id="rdma-two-nodes", marks=pytest.mark.releases("5.0")),
    pytest.param(3, None, cases.variables("osc-sm"), ["allocate", "shared"], id="sm"),
    pytest.param(2, None, cases.variables("osc-pt2pt"), FLAVORS, id="pt2pt",
                 marks=pytest.mark.releases("4.1")),
]
SEED = int(os.environ.get("RANDOM_SEED", "100"))
EPOCHS = int(os.environ.get("RANDOM_EPOCHS", "100"))
# Over TCP, one strided accumulate holds its lock for thousands of round trips.
PATIENT = {"REPRODUCE_STALL": 600}


@pytest.mark.thorough
@pytest.mark.parametrize("ranks, nodes, env, flavors", PLACES)
def test_many_random_epochs(ranks, nodes, env, flavors):
    jobs.reproduce(ranks, "random_epochs", SEED, EPOCHS, *flavors, nodes=nodes,
                   env={**env, **PATIENT}, limit=10 * EPOCHS + 600).assert_passed()


@pytest.mark.thorough
@pytest.mark.parametrize("ranks, nodes, env, flavors", PLACES)
def test_long_contention(ranks, nodes, env, flavors):
    jobs.reproduce(ranks, "contended_updates", 4 * EPOCHS, *flavors, nodes=nodes,
                   env={**env, **PATIENT}, limit=10 * EPOCHS + 600).assert_passed()
