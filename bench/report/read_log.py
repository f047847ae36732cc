#!/usr/bin/python3
# SPDX-License-Identifier: BSD-3-Clause
"""Makes up the log of a cluster, and measures `ompi-hotfix report` on it beside cat.

A quarter of the jobs are exposed and one in a hundred is hit, among 2,000 programs. The log is
written to TMPDIR both as a directory and as one syslog file.
"""
import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Iterator

SAMPLE = Path(__file__).resolve().parents[2] / "tests/tool/log-format-1.jsonl"


def made_up_lines(jobs: int) -> Iterator[str]:
    job, hit, exposed = map(json.loads, SAMPLE.read_text().splitlines()[1:4])
    chance = random.Random(1)
    for number in range(jobs):
        program = chance.randrange(2000)
        own = {"time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1772352000 + 6 * number)),
               "run": f"{chance.getrandbits(64):016x}", "job": str(number),
               "uid": 61000 + program // 4, "user": f"user{program // 4}",
               "executable": f"/home/user{program // 4}/project/bin/program{program}"}
        for line in [job] + [exposed] * (number % 4 == 0) + [hit] * (number % 100 == 1):
            yield json.dumps({**line, **own}, separators=(",", ":")) + "\n"


def measure(command: list[str], work: Path) -> tuple[float, float, float]:
    """CPU seconds, seconds and megabytes. A child of Python would start with Python's size."""
    with open(work / "output", "wb") as output:
        subprocess.run(["time", "-f", "%U %S %e %M", "-o", work / "usage", *command],
                       stdout=output, check=True)
    user, system, seconds, kibibytes = map(float, (work / "usage").read_text().split())
    return user + system, seconds, kibibytes * 1024 / 1e6


def compare(tool: str, jobs: int, work: Path) -> None:
    os.mkdir(work / "directory")
    with open(work / "syslog", "w") as syslog:
        for number, line in enumerate(made_up_lines(jobs)):
            with open(f"{work}/directory/{number:016x}.jsonl", "w") as file:
                file.write(line)
            syslog.write(f"2026-03-01T08:00:00.000000+00:00 node1 ompi-hotfix: {line}")
    os.sync()
    for form in ("directory", "syslog"):
        path = str(work / form)
        plain, *_ = measure(["find", path, "-type", "f", "-exec", "cat", "{}", "+"], work)
        cpu, seconds, megabytes = measure([tool, "report", "--json", path], work)
        found = json.loads((work / "output").read_text())
        assert (found["jobs"], found["hit"]["jobs"]) == (jobs, len(range(1, jobs, 100)))
        print(f"| {jobs:,} | {form} | {cpu:.1f} s | {seconds:.1f} s | {megabytes:.0f} MB "
              f"| {plain:.1f} s |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", help="the path of ompi-hotfix")
    parser.add_argument("jobs", type=int, nargs="*", default=[100_000, 1_000_000])
    options = parser.parse_args()
    print("| Jobs | Log | CPU | Elapsed | Memory | CPU of cat |\n|---|---|---|---|---|---|")
    for jobs in options.jobs:
        with tempfile.TemporaryDirectory() as work:
            compare(options.tool, jobs, Path(work))


if __name__ == "__main__":
    main()
