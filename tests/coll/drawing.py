# SPDX-License-Identifier: BSD-3-Clause
"""Runs the randomized test of draws/, and shrinks a failure to a small case."""
import re
from dataclasses import dataclass, field, replace
from typing import Callable, Iterator, Optional

from support import install, jobs

PROGRAM = install.BUILD / "coll-draws"
DRAWS_IN_A_JOB = 5000
MOST_SHRINKING_JOBS = 120
RANK_SETS = ("odd_sends", "odd_receives", "frees")

Draw = dict[str, int]


@dataclass
class Platform:
    """Where draws run."""
    name: str
    ranks: int
    nodes: Optional[str] = None
    env: dict[str, str] = field(default_factory=dict)
    fixed: bool = True
    mode: str = "draws"
    pinned: list[str] = field(default_factory=list)  # fields that are not drawn, as NAME=VALUE
    component: Optional[str] = None  # that only some installs have
    releases: Optional[str] = None  # if it does not work on all
    share: float = 1  # of the usual number of draws
    beyond_reach: bool = False  # an offload takes some calls, so those may fail if they do on stock

    def run(self, *arguments: object, limit: int = 120, stall: int = 40) -> jobs.Job:
        return jobs.mpirun(self.ranks, PROGRAM, *arguments, nodes=self.nodes, fixed=self.fixed,
                           env={**self.env, "REPRODUCE_STALL": stall}, limit=limit)

    def run_one(self, draw: Draw) -> jobs.Job:
        return self.run("one", *words(draw), stall=5)

    def fails(self, draw: Draw) -> bool:
        return self.run_one(draw).verdict not in ("pass", "unusable")

    def excuses(self, draw: Draw) -> bool:
        return self.beyond_reach and replace(self, fixed=False).fails(draw)


def words(draw: Draw) -> list[str]:
    return [f"{name}={value}" for name, value in draw.items()]


def simpler_values(name: str, value: int) -> Iterator[int]:
    """The boldest first. The kind stays, since another would be another fault."""
    if name == "kind":
        return
    least = 1 if name in ("size", "grain") else 0
    candidates = [least]
    if name in RANK_SETS:
        candidates += [value & ~(1 << bit) for bit in range(value.bit_length())]
    elif name in ("size", "grain", "grains", "form", "root"):
        candidates += [1, 2, value // 8, value // 2] + [value - 1] * (value < 10)
    yield from (each for each in dict.fromkeys(candidates) if least <= each < value)


def shrink(draw: Draw, fails: Callable[[Draw], bool]) -> Draw:
    """Lowers one field at a time, for as long as the draw still fails."""
    tried: list[Draw] = []
    improved = True
    while improved:
        improved = False
        for name in draw:
            for value in simpler_values(name, draw[name]):
                candidate = {**draw, name: value}
                candidate["root"] %= candidate["size"]
                if candidate in tried or len(tried) == MOST_SHRINKING_JOBS:
                    continue
                tried.append(candidate)
                if fails(candidate):
                    draw, improved = candidate, True
                    break
    return draw


def failed_draw(job: jobs.Job) -> Optional[tuple[str, int, Draw]]:
    """Its label, its number and its fields."""
    found = re.search(r"^FAILED (seed \d+ number (\d+) \w+): (.*)", job.output, re.M)
    if not found:
        return None
    fields = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", found[3])}
    return found[1], int(found[2]), fields


def explain(platform: Platform, job: jobs.Job) -> str:
    """The seed of a failed job's draw, and the smallest case that still fails."""
    failed = failed_draw(job)
    if not failed:
        return f"{platform.name}: a job failed outside any draw\n{job}"
    label, _, draw = failed
    heading = f"{platform.name}: {label}: {job.verdict}"
    if not platform.fails(draw):
        return f"{heading}, but not alone: {' '.join(words(draw))}\n{job}"
    small = shrink(draw, lambda each: platform.fails(each) and not platform.excuses(each))
    spelled = platform.run_one(small)
    details = sorted(re.findall(r"^(?:CASE|WRONG|ERROR).*", spelled.output, re.M))
    return "\n".join([heading, f"small case: coll-draws one {' '.join(words(small))}", *details])


def first_failure(platform: Platform, seed: int, count: int) -> Optional[str]:
    first, excused, count = 0, 0, max(1, int(count * platform.share))
    while first < count:
        draws = min(DRAWS_IN_A_JOB, count - first)
        job = platform.run(platform.mode, seed, draws, first, *platform.pinned, limit=1800)
        failed = failed_draw(job)
        if failed and platform.excuses(failed[2]):
            first, excused = failed[1] + 1, excused + 1
        elif job.verdict != "pass":
            return explain(platform, job)
        elif platform.fixed and (not job.processes or job.messages):
            return f"{platform.name}: the plugins were missing, or spoke\n{job}"
        else:
            first += draws
    if excused > count // 10:
        return f"{platform.name}: stock fails {excused} of {count} draws, which tests too little"
    return None
