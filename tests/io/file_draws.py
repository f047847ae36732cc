# SPDX-License-Identifier: BSD-3-Clause
"""Runs the randomized test of draws/, and shrinks a failure to a few calls."""
import re
import shlex
from dataclasses import dataclass, field
from typing import Callable, Optional

from support import install, jobs

PROGRAM = install.BUILD / "job-io"
DRAWS_IN_A_JOB = 5000
MOST_STEPS = 12


def parameters(**values: object) -> dict[str, str]:
    return {f"OMPI_MCA_{name}": str(value) for name, value in values.items()}


# A draw moves up to 32 KiB, and mostly much less.
SMALL_LIMITS = parameters(io_ompio_cycle_buffer_size=700, io_ompio_pipeline_buffer_size=512,
                          io_ompio_bytes_per_agg=1000, fbtl_posix_max_tmpbuf_size=600,
                          fbtl_posix_max_block_size=100, fbtl_posix_max_gap_size=128)


@dataclass
class Platform:
    """Where draws run."""
    name: str
    ranks: int
    env: dict[str, str] = field(default_factory=dict)
    nodes: Optional[str] = None
    fixed: bool = True
    mode: str = "draws"
    without: list[str] = field(default_factory=list)  # features; see draws/chance.h
    window: int = 1 << 16
    releases: str = "4.1,5.0,6.0"
    share: float = 1  # of the usual number of draws

    def arguments(self, seed: int, count: int, first: int, *options: str) -> list[str]:
        return [self.mode, str(seed), str(count), str(first), f"window={self.window}",
                *([f"without={','.join(self.without)}"] if self.without else []), *options]

    def run(self, arguments: list[str], limit: int = 120, stall: int = 40) -> jobs.Job:
        return jobs.mpirun(self.ranks, "--wdir", "/dev/shm", PROGRAM, *arguments, nodes=self.nodes,
                           fixed=self.fixed, env={**self.env, "REPRODUCE_STALL": stall},
                           limit=limit)


def needless_steps(last: int, fails: Callable[[int], bool]) -> int:
    """The mask of the steps that the failure at step `last` can do without."""
    later, all_others = -(2 << last) % (1 << MOST_STEPS), ((1 << MOST_STEPS) - 1) & ~(1 << last)
    if fails(all_others):
        return all_others
    skipped = later
    for step in range(1, last):
        if fails(skipped | 1 << step):
            skipped |= 1 << step
    return skipped


def explain(platform: Platform, seed: int, job: jobs.Job) -> str:
    """How to repeat a failed job's draw, and the calls that its failure needs."""
    for number, step in dict.fromkeys(re.findall(r"^FAILED seed \d+ number (\d+) step (\d+)",
                                                 job.output, re.M)):
        def alone(skipped: int) -> list[str]:
            return platform.arguments(seed, 1, int(number), f"skip={skipped}", "spell")

        def fails(skipped: int) -> bool:
            return platform.run(alone(skipped), stall=5).verdict != "pass"
        if not fails(0):
            continue
        small = alone(needless_steps(int(step), fails))
        settings = [f"{name}={value}" for name, value in platform.env.items()]
        launcher = ["on-nodes", platform.nodes] if platform.nodes else ["mpirun"]
        command = [*settings, *launcher, "-n", str(platform.ranks), PROGRAM.name, *small]
        story = re.findall(r"^(?:CASE|WRONG|ERROR).*", platform.run(small, stall=5).output, re.M)
        return "\n".join([f"{platform.name}: seed {seed} number {number}: {job.verdict}",
                          f"small case: {shlex.join(command)}", *story])
    return f"{platform.name}: a job failed, but none of its draws does so alone\n{job}"


def first_failure(platform: Platform, seed: int, count: int) -> Optional[str]:
    count = max(1, int(count * platform.share))
    for first in range(0, count, DRAWS_IN_A_JOB):
        arguments = platform.arguments(seed, min(DRAWS_IN_A_JOB, count - first), first)
        job = platform.run(arguments, limit=1800)
        if job.verdict != "pass":
            return explain(platform, seed, job)
        if platform.fixed and (not job.processes or job.messages):
            return f"{platform.name}: the plugins were missing, or spoke\n{job}"
    return None
