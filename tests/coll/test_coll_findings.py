# SPDX-License-Identifier: BSD-3-Clause
"""Which calls are hits, which are exposed and which are neither; and fixes that cannot work."""
import os
import re
from collections import defaultdict
from dataclasses import replace

import pytest

import drawing
import platforms
from support import cases, install, jobs

JOB = install.BUILD / "job-coll"
FIXES = [fix for fix, entry in install.catalogue().items() if entry.plugin == "coll"]
APART = install.SOURCE / "tests/coll/errors_apart.sh"
SPOILED = "spoiled"
BEFORE_6 = install.release_in("4.1,5.0")

ON_NODES = {
    "short-strided-bcast": None, "long-plain-bcast": None,
    "long-strided-bcast": "coll_mixed_types exposed",
    "gather-rows": None, "gather-columns": "coll_mixed_types hit",
    "allgather-rows": None,
    "allgather-columns": f"coll_mixed_types {'hit' if BEFORE_6 else 'exposed'}",
    "scatter-in-order": None, "crossed-scatter-from-leader": None,
    "crossed-scatter": "han_rank_order hit" if BEFORE_6 else None}
ON_ONE_NODE = {
    "long-strided-bcast": None, "gather-columns": None,
    "self-at-zero": None, "self-at-offset": "self_alltoallw_offsets hit",
    "open-grid": None, "periodic-grid": "neighbor_repeated hit" if BEFORE_6 else None,
    "commutative-ring": None, "too-short-for-ring": None,
    "ordered-ring": "forced_reduce_order hit", "ordered-pipeline": "forced_reduce_order hit",
    "inter-sum": None, "inter-ordered": "inter_reduce_order hit",
    "inter-ibarrier": "inter_ibarrier_early exposed",
    "forward-pairs": None, "backward-pairs": "coll_mixed_types hit",
    "empty-type": "coll_empty_signature exposed", "many-ibarriers": None,
    "graph-after-them": ("coll_tag_collisions exposed" if install.release_in("4.1,5.0.0-5.0.10")
                         else None)}
FORCED = platforms.mca(coll="^inter", coll_tuned_use_dynamic_rules=1, coll_tuned_reduce_algorithm=3,
                       coll_tuned_allreduce_algorithm=4)


def run_steps(directory, ranks, *command, env, **options):
    """For each step, what any rank found in it, and SPOILED if any got a wrong result."""
    env = {**env, "STEPS": directory, "OMPI_MCA_hotfix_verbose": 2}
    jobs.mpirun(ranks, APART, *command, env=env, **options).assert_passed()
    steps = defaultdict(set)
    for path in directory.iterdir():
        for name, text in re.findall(r"^STEP (.*)\n((?:(?!STEP ).*\n)*)", path.read_text(), re.M):
            steps[name] |= {f"{fix} {finding}" for fix, finding
                            in re.findall(r"(\w+): (hit|exposed) in MPI_", text) if fix in FIXES}
            steps[name] |= {SPOILED} if SPOILED.upper() in text else set()
    return steps


@pytest.mark.parametrize("mode", ["repair", "observe"])
@pytest.mark.parametrize("program, expected, env, nodes", [
    ("findings_on_nodes", ON_NODES, platforms.HAN, "2,2"),
    ("findings_on_one_node", ON_ONE_NODE, FORCED, None)], ids=["nodes", "one-node"])
def test_only_an_observed_hit_goes_wrong(program, expected, env, nodes, mode, tmp_path):
    def outcome(finding):
        spoiled = mode == "observe" and finding and finding.endswith("hit")
        return {word for word in (finding, spoiled and SPOILED) if word}
    steps = run_steps(tmp_path, 4, JOB, program, nodes=nodes,
                      env={**env, "OMPI_MCA_hotfix_mode": mode})
    assert steps == {name: outcome(finding) for name, finding in expected.items()}


@pytest.mark.releases("4.1,5.0")
def test_one_node_alone_sees_misplaced_blocks(tmp_path):
    bare = [install.SOURCE / "tests/common/only_on.sh", "node1",
            "OMPI_MCA_opal_mca_base_component_path=SYSTEM_DEFAULT"]
    steps = run_steps(tmp_path, 4, *bare, JOB, "findings_on_nodes", nodes="2,2",
                      env={**platforms.HAN, "OMPI_MCA_hotfix_mode": "observe"})
    assert steps["crossed-scatter"] == {"han_rank_order hit", SPOILED}
    assert steps["crossed-scatter-from-leader"] == set()


@pytest.mark.thorough
@pytest.mark.parametrize("platform", [
    pytest.param(each, id=each.name) for each in platforms.COMMON + platforms.RARE
    if each.name in ("defaults", "basic", "han", "17-ranks", "forced-3", "forced-4")])
def test_a_draw_with_a_hit_fails_on_stock(platform, tmp_path):
    """Tries one draw for each fix, kind and form."""
    steps = run_steps(tmp_path, platform.ranks, drawing.PROGRAM, "draws",
                      os.environ.get("HOTFIX_SEED", 1), os.environ.get("HOTFIX_DRAWS", 600),
                      nodes=platform.nodes, env={**platform.env, "DRAWS_ANNOUNCE": 1}, limit=1800)
    samples = {(finding, *re.findall(r"\b(?:kind|form)=\d+", fields)): fields
               for fields, findings in steps.items()
               for finding in findings if finding.endswith("hit")}
    stock = replace(platform, fixed=False)
    assert samples
    assert [(sample, fields) for sample, fields in samples.items()
            if stock.run("one", *fields.split(), stall=5).verdict == "pass"] == []


@pytest.mark.parametrize("env, fixes, state, reason", [
    ({"LD_PRELOAD": install.BUILD / ".libs/other_layout.so",
      "GROW_CLASS": "ompi_coll_base_nbc_request_t_class"}, FIXES, "stood-down", "too large"),
    (platforms.mca(coll_safebasic_priority=5), FIXES, "not-in-use", "coll_safebasic_priority"),
    (cases.variables("basic"), ["han_rank_order", "inter_vector_types", "tuned_rules_order",
                                "ucc_freed_comm", "offload_mixed_types"],
     "not-in-use", "is not in use")], ids=["large-requests", "low-priority", "absent-components"])
def test_a_fix_that_cannot_work_says_why(env, fixes, state, reason):
    job = jobs.reproduce(1, "neighbor_repeated", "blocking", env={**env, **jobs.DETAILS})
    job.assert_passed()
    for fix in FIXES:
        [line] = job.fixes(fix)
        if line.state != "not-needed":
            assert line.state == (state if fix in fixes else "active"), str(job)
            assert (reason in line.why) == (fix in fixes), str(job)


def run_with_rules(directory, rules, **parameters):
    (directory / "rules").write_text(rules)
    job = jobs.reproduce(3, "tuned_rules_order", env={**jobs.DETAILS, **platforms.mca(
        coll_tuned_use_dynamic_rules=1, coll_tuned_dynamic_rules_filename=directory / "rules",
        **parameters)})
    job.assert_passed()
    return job


def test_rules_that_keep_the_order_are_followed(tmp_path):
    """The calls have 12 bytes or fewer. The allreduce is on a ring only from 13 on."""
    job = run_with_rules(tmp_path, "2\n2  1 1  3  0 4 0 0  12 3 0 0  13 4 0 0\n"
                                   "11  1 1  1  0 6 0 0\n")
    assert {(line.state, line.applied, line.exposed)
            for line in job.fixes("tuned_rules_order")} == {("active", 0, 0)}


def test_a_rule_and_a_forced_algorithm_rank_as_in_tuned(tmp_path):
    job = run_with_rules(tmp_path, "1\n2  1 1  1  0 3 0 0\n", coll_tuned_allreduce_algorithm=4)
    assert {line.applied for line in job.fixes("forced_reduce_order")} == {
        0 if install.release_in("4.1") else 1}
