# SPDX-License-Identifier: BSD-3-Clause
"""The part of scripts/survey-unstable that runs the jobs."""
import sys
from collections import Counter, defaultdict

from support import cases, install, jobs

# Debian's parameter file confines btl/tcp to loopback.
SURVEYING = {"REPRODUCE_STALL": "6", "OMPI_MCA_mca_base_param_files": "/dev/null"}


def check_standing_down():
    for settings in ([], ["basic", "osc-ucx"]):
        job = jobs.mpirun(2, install.BUILD / "job-common", "healthy",
                          env=cases.variables(*settings))
        job.assert_passed()
        [message] = job.messages
        assert "standing down" in message and "mca_" not in job.output, str(job)
    print(f"With the plugins, jobs pass and say: {message}\n")


def verdict_on_stock(case):
    try:
        job = case.run(fixed=False, env=SURVEYING)
    except AssertionError:
        return "unusable"
    # 6.0's btl/tcp finds no pairing between the nodes of on-nodes, which share one address.
    shares_address = case.directives.get("@launcher", "").startswith("on-nodes")
    return "unusable" if shares_address and "reachable pairing" in job.output else job.verdict


def main(word=""):
    check_standing_down()
    by_fix = defaultdict(Counter)
    for case in cases.ALL:
        if case.applies and word in case.name:
            verdict = verdict_on_stock(case)
            by_fix[case.fix or "(guards)"][verdict] += 1
            print(f"{verdict:8} {case.name}", file=sys.stderr, flush=True)
    for fix, verdicts in by_fix.items():
        print(f"{fix:28}", ", ".join(f"{count} {name}" for name, count in verdicts.items()))


main(*sys.argv[1:])
