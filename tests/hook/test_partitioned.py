# SPDX-License-Identifier: BSD-3-Clause
"""Partitioned communication. HOTFIX_DRAWS is the number of draws, and HOTFIX_SEED the seed."""
import os
import re

import pytest

from support import cases, install, jobs

pytestmark = pytest.mark.releases("5.0,6.0")

PROGRAM = install.BUILD / "job-partitions"
DRAWS = int(os.environ.get("HOTFIX_DRAWS", 150))
SEED = int(os.environ.get("HOTFIX_SEED", 1))


def on(settings, *values, marks=()):
    component = cases.settings(*settings.split(",")).get("@component")
    return pytest.param(cases.variables(*settings.split(",")), *values,
                        id="-".join([settings, *values]),
                        marks=[*marks, *([pytest.mark.component(component)] if component else [])])


@pytest.mark.parametrize("env, program", [
    on("ob1,perturb", "partition_draws", marks=[pytest.mark.brief]),
    on("ob1,perturb", "partition_draws_with_threads"),
    on("pml-ucx,perturb", "partition_draws_with_threads"),
    on("ofi,20-bit-tags", "partition_draws"),
    on("tcp", "partition_draws_with_threads", marks=[pytest.mark.thorough]),
    on("ofi", "partition_draws_with_threads", marks=[pytest.mark.thorough])])
def test_random_partitioned_transfers(env, program):
    # With those tags, stock's barrier of three ranks hangs.
    ranks = 4 if "OMPI_MCA_mtl_ofi_tag_mode" in env else 3
    job = jobs.mpirun(ranks, PROGRAM, program, SEED, DRAWS, env=env, limit=120 + DRAWS)
    if job.verdict != "pass":
        named = re.findall(r"draw (\d+):", job.stdout) or re.findall(r"DRAW (\d+)", job.stdout)[-1:]
        pytest.fail(f"to repeat it: {PROGRAM.name} {program} {SEED} 1 {(named or [0])[0]}\n{job}")
    assert job.count("partitioned") >= DRAWS and not job.messages, str(job)


@pytest.mark.parametrize("env, program", [
    on("ob1,perturb", "partition_edges"), on("ofi,20-bit-tags", "partition_edges"),
    on("ob1", "partitions_in_a_session"),
    on("pml-ucx", "partition_edges", marks=[pytest.mark.thorough])])
def test_partitioned_edge_cases(env, program):
    job = jobs.mpirun(2, PROGRAM, program, env=env)
    job.assert_passed()
    assert "WARN" not in job.output, str(job)


def test_partitioned_is_left_to_stock_if_a_member_lacks_the_fix():
    job = jobs.mpirun(2, install.SOURCE / "tests/common/only_on.sh", 1,
                      "OMPI_MCA_hotfix_disable=partitioned", install.REPRODUCE, "partitioned",
                      env=cases.variables("ob1"))
    job.assert_passed()
    assert job.processes and job.count("partitioned") == 0, str(job)
