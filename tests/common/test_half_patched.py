# SPDX-License-Identifier: BSD-3-Clause
"""When peers lack a fix that all must have, those fixes stand down together."""
import pytest

from support import cases, install, jobs

JOB = install.BUILD / "job-common"
PLAIN = [JOB, "healthy", "no-window"]
SHARED = [fix for fix, entry in install.catalogue().items()
          if entry.scope == "peers" and entry.on_by_default and not entry.cannot_repair]
LOCAL_FIX = "self_alltoallw_offsets"
UNPATCHED = "OMPI_MCA_opal_mca_base_component_path=SYSTEM_DEFAULT"
RETIRED = {"OMPI_MCA_hotfix_compare_all_up_to": "0"}
ON_DEMAND = {"OMPI_MCA_pmix_base_async_modex": "1", "OMPI_MCA_pmix_base_collect_data": "0"}


def on(node_or_rank, setting=UNPATCHED):
    return [install.SOURCE / "tests/common/only_on.sh", node_or_rank, setting]


def shared_states(job):
    idle = {"not-needed", "not-in-use", "off"}
    return {state for fix in SHARED for state in job.states(fix)} - idle


def stood_down(job):
    job.assert_passed()
    assert shared_states(job) == {"stood-down"}, str(job)
    assert job.states(LOCAL_FIX) == {"active"}
    [message] = job.messages
    return message


@pytest.mark.parametrize("env", [RETIRED, ON_DEMAND], ids=["retired-parameter", "on-demand"])
def test_a_uniform_job_keeps_every_fix(env):
    job = jobs.mpirun(3, *PLAIN, nodes="2,1", env=env)
    job.assert_passed()
    assert shared_states(job) == {"active"}
    assert job.messages == []


@pytest.mark.parametrize("node, env", [("node0", {}), ("node1", {}), ("node1", ON_DEMAND)],
                         ids=["first", "second", "on-demand"])
def test_a_node_without_the_plugins(node, env):
    job = jobs.mpirun(4, *on(node), *PLAIN, nodes="2,2", env=env)
    assert f"on node {node} runs without the plugins" in stood_down(job)
    assert len(job.processes) == 2


@pytest.mark.parametrize("rank", [0, 2])
def test_one_rank_without_the_plugins_on_ucx(rank):
    job = jobs.mpirun(3, *on(rank), JOB, "healthy", env=cases.variables("osc-ucx"))
    assert f"rank {rank} on node" in stood_down(job)


def test_a_rank_with_other_fixes_on():
    job = jobs.mpirun(3, *on(1, f"OMPI_MCA_hotfix_disable={','.join(SHARED)}"), JOB, "healthy")
    assert "has other fixes on" in stood_down(job)


@pytest.mark.releases("4.1,5.0")
def test_local_fixes_still_work():
    fix = "inter_scatter_wait"  # only the root needs it
    job = jobs.mpirun(3, *on(2), install.REPRODUCE, fix, env=cases.variables("basic"))
    job.assert_fixed_by(fix)


@pytest.mark.parametrize("rank", [1, 3])
def test_one_bare_rank_within_a_node(rank):
    assert f"rank {rank} on node" in stood_down(jobs.mpirun(4, *on(rank), *PLAIN, nodes="2,2"))


def test_a_spawned_job_with_the_plugins():
    job = jobs.mpirun(2, JOB, "spawn", "no-window", "UNUSED=1")
    job.assert_passed()
    assert job.messages == []
    assert [process.problem for process in job.processes] == [""] * 4


@pytest.mark.parametrize("patched", ["parent", "child"])
def test_a_spawned_job_that_differs(patched):
    path = "=".join(*jobs.PLUGIN_PATH.items())
    parent, child = (path, UNPATCHED) if patched == "parent" else (UNPATCHED, path)
    job = jobs.mpirun(2, "env", parent, JOB, "spawn", "no-window", child)
    job.assert_passed()
    [message] = job.messages
    assert "of a connected job on node" in message
    assert shared_states(job) == {"active"}


@pytest.mark.parametrize("client", ["UNUSED=1", UNPATCHED], ids=["patched", "unpatched"])
def test_connected_jobs(client):
    job = jobs.run([install.SOURCE / "tests/common/two_jobs.sh", JOB, client])
    job.assert_passed()
    assert job.output.count("PASS") == 2
    assert len(job.messages) == (client == UNPATCHED), str(job)
