"""Runs the randomized test of draws/, and shrinks a failure to a small case."""
import re
from dataclasses import dataclass, field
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

    def run(self, *arguments: object, limit: int = 120, stall: int = 40) -> jobs.Job:
        return jobs.mpirun(self.ranks, PROGRAM, *arguments, nodes=self.nodes, fixed=self.fixed,
                           env={**self.env, "REPRODUCE_STALL": stall}, limit=limit)

    def run_one(self, draw: Draw) -> jobs.Job:
        return self.run("one", *words(draw), stall=5)

    def fails(self, draw: Draw) -> bool:
        return self.run_one(draw).verdict not in ("pass", "unusable")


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


def explain(platform: Platform, job: jobs.Job) -> str:
    """The seed of a failed job's draw, and the smallest case that still fails."""
    found = re.search(r"^FAILED (seed \d+ number \d+ \w+): (.*)", job.output, re.M)
    if not found:
        return f"{platform.name}: a job failed outside any draw\n{job}"
    draw = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", found[2])}
    heading = f"{platform.name}: {found[1]}: {job.verdict}"
    if not platform.fails(draw):
        return f"{heading}, but not alone: {found[2]}\n{job}"
    small = shrink(draw, platform.fails)
    spelled = platform.run_one(small)
    details = sorted(re.findall(r"^(?:CASE|WRONG|ERROR).*", spelled.output, re.M))
    return "\n".join([heading, f"small case: coll-draws one {' '.join(words(small))}", *details])


def first_failure(platform: Platform, seed: int, count: int) -> Optional[str]:
    for first in range(0, count, DRAWS_IN_A_JOB):
        job = platform.run(platform.mode, seed, min(DRAWS_IN_A_JOB, count - first), first,
                           *platform.pinned, limit=1800)
        if job.verdict != "pass":
            return explain(platform, job)
        if platform.fixed and (not job.processes or job.messages):
            return f"{platform.name}: the plugins were missing, or spoke\n{job}"
    return None
