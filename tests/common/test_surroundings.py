# SPDX-License-Identifier: BSD-3-Clause
"""The plugins beside a profiler, without privileges, and without memory."""
import itertools
import os
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from support import cases, install, jobs

JOB = install.BUILD / "job-common"
QUICK = [case for case in cases.ALL
         if case.applies and "@quick" in case.directives and "@preload" not in case.directives]


def preload(name):
    return ["env", f"LD_PRELOAD={install.BUILD / '.libs' / name}.so"]


def test_a_profiler_sees_only_the_program_s_calls():
    def calls(fixed):
        job = jobs.mpirun(2, *preload("profiler"), JOB, "healthy", fixed=fixed,
                          env={**cases.variables("osc-ucx"), "OMPI_MCA_hotfix_report": "1"})
        job.assert_passed()
        assert len(job.messages) == fixed
        return Counter(re.findall(r"profiled (\w+)", job.stdout))
    stock = calls(fixed=False)
    assert stock["Bcast"] == 2
    assert calls(fixed=True) == stock


def test_an_unprivileged_user():
    with tempfile.TemporaryDirectory() as home:
        stage = Path(os.path.commonpath([install.TOOL, install.PLUGINS, install.REPRODUCE]))
        copy = Path(shutil.copytree(stage, Path(home, "hotfix")))
        os.chmod(home, 0o777)
        nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
        job = jobs.run([*(nobody if os.geteuid() == 0 else []), "env", "-C", home,
                        copy / install.TOOL.relative_to(stage), "run", "--", *jobs.launcher(),
                        "-n", 3, copy / install.REPRODUCE.relative_to(stage), "inter_scatter_wait"],
                       fixed=False, env={**cases.variables("basic"), "HOME": home, "TMPDIR": home,
                                         "OMPI_MCA_hotfix_report": "2"})
    job.assert_fixed_by("inter_scatter_wait")


def fail_each_allocation(run, fails_as_on_stock=lambda job: False):
    """Returns the number of the first place that was never reached."""
    for site in itertools.count(1):
        job = run(preload("failing_allocator"), {"FAIL_SITE": site, "REPRODUCE_STALL": 20})
        if "failing at" not in job.output:
            job.assert_passed()
            return site
        if "memory is short. The job runs without" in job.output and fails_as_on_stock(job):
            continue
        # 4.1's mpirun sometimes garbles the error handler's message, and says so instead.
        reported = re.search(r"MPI_ERR_\w+|error code|ut of (memory|resource)|show_help\.c",
                             job.output)
        assert job.verdict == "pass" or (job.verdict != "crash" and reported), str(job)


@pytest.mark.once
def test_no_memory_in_a_healthy_job():
    def run(wrapper, env):
        return jobs.mpirun(2, *wrapper, JOB, "healthy", env=env)
    assert fail_each_allocation(run) > 1


@pytest.mark.thorough
@pytest.mark.parametrize("case", QUICK, ids=lambda case: case.name)
def test_no_memory_in_each_fix(case):
    assert fail_each_allocation(lambda wrapper, env: case.run(True, env, wrapper),
                                case.failed_as_stated) > 1
