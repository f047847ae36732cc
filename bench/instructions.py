"""Counts, with callgrind, the instructions that the first rank executes inside the plugins.

Open MPI's own are left out: they include its polling, which depends on timing.
"""
import re
import shutil
import sys
import tempfile
from pathlib import Path

from comparison import Comparison
from support import install


def in_plugins(profile: Path) -> int:
    total, ours, is_callee_cost = 0, False, False
    for line in profile.read_text(errors="replace").splitlines():
        if line.startswith("ob="):
            ours = Path(line[3:]).parent == install.PLUGINS.resolve()
        elif ours and line[:1].isdigit() and not is_callee_cost:
            total += int(line.split()[1])
        is_callee_cost = line.startswith("calls=")
    return total


def show(comparison: Comparison, measures: list[str]) -> None:
    if not shutil.which("valgrind"):
        sys.exit("--instructions needs valgrind")
    [side] = [side for side in comparison.sides if side.name == "fixed"]
    with tempfile.TemporaryDirectory() as work:
        output = comparison.run(side, measures, [
            "env", "BENCH_INSTRUCTIONS=1", "valgrind", "--quiet", "--tool=callgrind",
            "--dump-before=callgrind_mark", "--compress-strings=no", "--compress-pos=no",
            f"--callgrind-out-file={work}/%q{{OMPI_COMM_WORLD_RANK}}"])
        print("| measure | instructions in the plugins |\n|---|---|")
        counted = re.findall(r"^RESULT (\S+) (\d+) steps$", output, re.M)
        for number, (name, steps) in enumerate(counted, 1):
            print(f"| {name} | {in_plugins(Path(work, f'0.{2 * number}')) / int(steps):,.0f} |",
                  flush=True)
