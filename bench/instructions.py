# SPDX-License-Identifier: BSD-3-Clause
"""Counts, with callgrind, the instructions that the first rank executes inside the plugins.

Open MPI's own include its polling, which depends on timing. So they are counted only in a job of
one rank, which waits for nobody.
"""
import re
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from comparison import STOCK, Comparison, Side
from support import install


class Count(NamedTuple):
    in_plugins: float
    in_all: float


def read_profile(profile: Path, steps: int) -> Count:
    in_plugins, in_all, ours, is_callee_cost = 0, 0, False, False
    for line in profile.read_text(errors="replace").splitlines():
        if line.startswith("ob="):
            ours = Path(line[3:]).parent == install.PLUGINS.resolve()
        elif line[:1].isdigit() and not is_callee_cost:
            cost = int(line.split()[1])
            in_all += cost
            in_plugins += cost if ours else 0
        is_callee_cost = line.startswith("calls=")
    return Count(in_plugins / steps, in_all / steps)


def count(comparison: Comparison, side: Side, measures: list[str]) -> dict[str, Count]:
    """For one step of each measure."""
    with tempfile.TemporaryDirectory() as work:
        output = comparison.run(side, measures, [
            "env", "BENCH_INSTRUCTIONS=1", "valgrind", "--quiet", "--tool=callgrind",
            "--dump-before=callgrind_mark", "--compress-strings=no", "--compress-pos=no",
            f"--callgrind-out-file={work}/%q{{OMPI_COMM_WORLD_RANK}}"])
        counted = re.findall(r"^RESULT (\S+) (\d+) steps$", output, re.M)
        return {name: read_profile(Path(work, f"0.{2 * number}"), int(steps))
                for number, (name, steps) in enumerate(counted, 1)}


def show(comparison: Comparison, measures: list[str]) -> None:
    if not shutil.which("valgrind"):
        sys.exit("--instructions needs valgrind")
    [fixed] = [side for side in comparison.sides if side.name == "fixed"]
    observer = replace(fixed, env={**fixed.env, "OMPI_MCA_hotfix_mode": "observe"})
    repairing, observing = (count(comparison, side, measures) for side in (fixed, observer))
    stock = count(comparison, STOCK, measures) if comparison.ranks == 1 else {}
    print("| measure | in the plugins, repairing | observing | whole call, fixed / stock |")
    print("|---" * 4 + "|")
    for name, ours in repairing.items():
        observed = f"{observing[name].in_plugins:,.0f}" if name in observing else "-"
        whole = f"{ours.in_all / stock[name].in_all:.3f}" if name in stock else "-"
        print(f"| {name} | {ours.in_plugins:,.0f} | {observed} | {whole} |", flush=True)
