# SPDX-License-Identifier: BSD-3-Clause
"""All ranks reach one verdict, with a few lookups each, whatever is wrong with some of them."""
import random
import re
import shutil

import pytest

from support import cases, first_release as released, install, jobs

JOB = install.BUILD / "job-common"
SLOW_RUNTIME = str(install.BUILD / ".libs/slow_runtime.so")
OTHER_LAYOUT = str(install.BUILD / ".libs/other_layout.so")
SHARED_FIX = "coll_mixed_types"
# Stock itself often fails with this on 4.1, and on both series with the first variable alone.
ON_DEMAND = {"OMPI_MCA_pmix_base_async_modex": "1", "OMPI_MCA_pmix_base_collect_data": "0"}
BARE = {"OMPI_MCA_opal_mca_base_component_path": "SYSTEM_DEFAULT"}
DIFFERENT = {
    "bare": BARE,
    "unknown host": {"LD_PRELOAD": OTHER_LAYOUT, "GROW_CLASS": "ompi_communicator_t_class"},
    "tripped": {"LD_PRELOAD": OTHER_LAYOUT, "GROW_CLASS": "ompi_coll_base_nbc_request_t_class"},
    "one fix off": {"OMPI_MCA_hotfix_disable": "inter_ibarrier_early"},
}
DELAYED = {
    "late": {"START_DELAY": "2500"},
    "timing out": {"LOOKUPS": "time-out"},
    "failing": {"LOOKUPS": "fail"},
    "blind": {"LOOKUPS": "only-late"},
}
# A rank reads its four branches' records, and then rank 0's.
HEALTHY_RECORDS = 5


@pytest.fixture
def next_version(tmp_path):
    """These plugins under another version number."""
    version = re.search(r"^VERSION = (.*)", (install.BUILD / "Makefile").read_text(), re.M)[1]
    copy = shutil.copytree(install.PLUGINS, tmp_path / "next-version")
    for plugin in copy.glob("*.so"):
        plugin.write_bytes(plugin.read_bytes().replace(f"{version}\0".encode(),
                                                       f"9{version[1:]}\0".encode()))
    return copy


@pytest.fixture
def first_release():
    return released.prefix() / "lib/ompi-hotfix"


def run(directory, settings, nodes=None, env=None, program=("healthy", "no-window"), **options):
    """`settings` has each rank's variables."""
    for rank, variables in enumerate(settings):
        variables = {"LD_PRELOAD": SLOW_RUNTIME, **variables}
        (directory / str(rank)).write_text("".join(f"{name}={variables[name]}\n"
                                                   for name in variables))
    job = jobs.mpirun(len(settings), install.SOURCE / "tests/common/by_rank.sh", directory, JOB,
                      *program, nodes=nodes, env={"OMPI_MCA_pml": "ob1", **(env or {})}, **options)
    job.assert_passed()
    return job


def counts(job, kind):
    return [int(count) for count in re.findall(rf"lookups:.* {kind}=(\d+)", job.output)]


def check_mix(directory, seed, other_build, most_ranks):
    draw = random.Random(seed)
    size = draw.randint(3, most_ranks)
    cuts = [0, *sorted(draw.sample(range(1, size), draw.randint(0, 2))), size]
    nodes = ",".join(str(end - start) for start, end in zip(cuts, cuts[1:])) if cuts[2:] else None
    kinds = {**DIFFERENT, "old": jobs.plugin_path(other_build)}
    odd = {rank: draw.choice(list(kinds))
           for rank in draw.sample(range(size), min(seed % 4, size - 1))}
    if seed % 4 == 1:
        odd = dict.fromkeys(odd, "old")
    # The first release takes a failed lookup for an answer, so its ranks are only ever late.
    delays = {rank: "late" if odd.get(rank) == "old" else draw.choice(list(DELAYED))
              for rank in draw.sample(range(size), size // 2)}
    mode = draw.choice([{}, {}, {}, ON_DEMAND if install.release_in("5.0,6.0") else {}])
    if mode:  # stock gives up on a late rank of the same node
        delays = {rank: delay for rank, delay in delays.items() if delay != "late"}
    print(f"{size} ranks on {nodes}: {odd}, {delays}, {mode}")

    job = run(directory, [{**kinds.get(odd.get(rank), {}), **DELAYED.get(delays.get(rank), {})}
                          for rank in range(size)], nodes, mode)
    assert len(job.processes) == size - list(odd.values()).count("bare"), str(job)
    assert job.states(SHARED_FIX) == {"stood-down" if odd else "active"}, str(job)
    assert any("every peer must have" in message for message in job.messages) == bool(odd), str(job)


@pytest.mark.parametrize("seed", range(4))
def test_random_mixes(tmp_path, next_version, seed):
    check_mix(tmp_path, seed, next_version, 7)


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(4, 28))
def test_random_mixes_with_the_first_release(tmp_path, first_release, seed):
    check_mix(tmp_path, seed, first_release, 14)


@pytest.mark.thorough
@pytest.mark.parametrize("old_node", [0, 1])
def test_a_large_job_with_a_node_on_the_first_release(tmp_path, first_release, old_node):
    job = run(tmp_path, [jobs.plugin_path(first_release) if rank // 17 == old_node else {}
                         for rank in range(34)], "17,17", limit=600)
    [message] = job.messages
    assert "rank 17 on node node1 has another build" in message
    assert job.states(SHARED_FIX) == {"stood-down"}


@pytest.mark.parametrize("fault", ["timing out", "failing", "blind"])
def test_spoiled_lookups_cost_no_fix(tmp_path, fault):
    job = run(tmp_path, [DELAYED[fault], DELAYED[fault], {}, {}], "2,2")
    assert sum(counts(job, "spoiled")) > 0
    assert job.states(SHARED_FIX) == {"active"}
    assert job.messages == []


def test_late_ranks_and_a_wrong_denial_cost_no_more_records(tmp_path):
    late, denied = DELAYED["late"], {"LOOKUPS": "deny-once"}
    job = run(tmp_path, [denied, {}, late, {}, {}, denied, {}, late], "4,4")
    assert sum(counts(job, "spoiled")) == 2
    assert sorted(counts(job, "records")) == [1, 1, 1, 1, 2, 2, 2, HEALTHY_RECORDS], str(job)


@pytest.mark.releases("6.0")
@pytest.mark.parametrize("ranks", [8, pytest.param(260, marks=pytest.mark.thorough)])
def test_an_exchange_in_the_background_costs_no_more_records(tmp_path, ranks):
    job = run(tmp_path, [{}] * ranks, env={"REPRODUCE_STALL": "900"}, program=["nothing"],
              limit=30 + 4 * ranks)
    assert job.states(SHARED_FIX) == {"active"}
    assert max(counts(job, "records")) == HEALTHY_RECORDS, str(job)


@pytest.mark.releases("5.0,6.0")
def test_a_late_node_makes_no_rank_of_another_late(tmp_path):
    job = run(tmp_path, [{}, {}, {"START_DELAY": "5000"}], "2,1", ON_DEMAND)
    assert job.states(SHARED_FIX) == {"active"}


@pytest.mark.thorough
@pytest.mark.parametrize("rank, seconds", [(1, 70), (3, 25)], ids=["same-node", "other-node"])
def test_a_very_late_rank_costs_no_fix(tmp_path, rank, seconds):
    settings = [{"START_DELAY": 1000 * seconds} if other == rank else {} for other in range(4)]
    job = run(tmp_path, settings, "2,2", {"REPRODUCE_STALL": "200"}, limit=300)
    assert job.states(SHARED_FIX) == {"active"}
    assert "timed out" not in job.output and job.messages == [], str(job)


@pytest.mark.thorough
@pytest.mark.once
def test_a_large_job_without_early_lookups_runs(tmp_path):
    job = run(tmp_path, [DELAYED["blind"]] * 260, env={"REPRODUCE_STALL": "900"},
              program=["nothing"], limit=1000)
    [message] = job.messages
    assert "more than 256 ranks" in message
    assert job.states(SHARED_FIX) == {"stood-down"}


@pytest.mark.releases("5.0,6.0")
@pytest.mark.parametrize("last", [{}, BARE], ids=["uniform", "bare"])
def test_sessions_on_two_nodes(tmp_path, last):
    job = run(tmp_path, [{}, {}, last], "2,1", program=["sessions", 1, "no-window"])
    assert job.states(SHARED_FIX) == {"stood-down" if last else "active"}


def test_a_rank_with_another_setting(tmp_path):
    job = run(tmp_path, [{}, {"OMPI_MCA_coll_safebasic_priority": "20"}, {}])
    [message] = job.messages
    assert "rank 1 on node" in message and "other settings" in message
    assert job.states(SHARED_FIX) == {"stood-down"}


def test_the_summary_looks_up_a_few_ranks(tmp_path):
    job = run(tmp_path, [{}] * 8, env={"OMPI_MCA_hotfix_report": "1"})
    assert "in all 8 ranks" in job.messages[0]
    assert max(counts(job, "records")) <= HEALTHY_RECORDS + 2, str(job)


def test_the_summary_covers_ranks_with_other_fixes(tmp_path):
    job = run(tmp_path, [{}, DIFFERENT["one fix off"], {}], env={"OMPI_MCA_hotfix_report": "1"})
    assert any("in all 3 ranks" in message for message in job.messages), str(job)


@pytest.mark.releases("5.0")
def test_the_summary_spares_a_job_that_lost_a_rank():
    job = jobs.run([install.REPRODUCERS / "with-ulfm", "-n", 3, install.REPRODUCE,
                    "survivors_go_on"],
                   env={**cases.variables("ulfm"), "OMPI_MCA_hotfix_report": "1"})
    job.assert_passed()
    assert "rank 0 alone" in job.messages[0], str(job)


@pytest.mark.parametrize("child", [{"UNUSED": "1"}, BARE], ids=["patched", "bare"])
@pytest.mark.parametrize("transport, nodes", [
    ("pml-ucx", None),
    # 5.0 has spawn_across_hosts.
    pytest.param("ob1", "1,2", marks=pytest.mark.releases("4.1,6.0"))])
def test_a_joined_job_is_looked_up_once(tmp_path, child, transport, nodes):
    def parent_records(copies):
        job = run(tmp_path, [{}], nodes, cases.variables(transport),
                  program=["spawn_and_copy", copies, "=".join(*child.items()), "no-window"])
        assert len(job.messages) == (child == BARE)
        return {kind: counts(job, kind) for kind in ("records", "misses", "timeouts")}
    once = parent_records(1)
    assert once["timeouts"] == [0]
    assert parent_records(20) == once


@pytest.mark.thorough
@pytest.mark.parametrize("ranks, nodes", [(8, 2), (32, 8), (128, 16)])
def test_lookups_do_not_grow(tmp_path, ranks, nodes):
    """With pytest's -rP, it shows the counts."""
    def measure(name, settings, **options):
        job = run(tmp_path, settings, ",".join([str(ranks // nodes)] * nodes),
                  {"REPRODUCE_STALL": "600"}, ["nothing"], limit=900, **options)
        for kind in ("records", "misses", "timeouts", "all"):
            found = counts(job, kind)
            assert len(found) == ranks
            print(f"{name}: {kind}: most {max(found)}, mean {sum(found) / ranks:.2f}")
        return job
    measure("stock", [{}] * ranks, fixed=False)
    job = measure("fixed", [{}] * ranks)
    assert job.states(SHARED_FIX) == {"active"}
    assert max(counts(job, "records")) == HEALTHY_RECORDS
    job = measure("last rank bare", [{}] * (ranks - 1) + [BARE])
    assert job.states(SHARED_FIX) == {"stood-down"}
    assert max(counts(job, "records")) <= HEALTHY_RECORDS + 5
