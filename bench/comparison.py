# SPDX-License-Identifier: BSD-3-Clause
"""What a bench/*/suite.py lists."""
import os
import sys
from dataclasses import dataclass, field
from typing import Callable, Optional, Sequence

from support import install, jobs


@dataclass
class Side:
    """One way to run a program. The side named "fixed" is compared with each of the others."""
    name: str
    fixed: bool = False
    env: dict[str, str] = field(default_factory=dict)
    # Replaces the launcher and the program, for another MPI. Gets the number of ranks.
    command: Optional[Callable[[int], list[str]]] = None


STOCK, FIXED = Side("stock"), Side("fixed", fixed=True)


@dataclass
class Comparison:
    name: str
    program: str  # in the build directory
    ranks: int = 2
    measures: list[str] = field(default_factory=list)  # the program's arguments
    env: dict[str, str] = field(default_factory=dict)
    sides: list[Side] = field(default_factory=lambda: [STOCK, FIXED])
    nodes: Optional[str] = None
    limit: int = 600
    slow: bool = False  # runs only when asked for by name

    def run(self, side: Side, measures: list[str], wrapper: Sequence[str] = ()) -> str:
        crowded = self.nodes or self.ranks > len(os.sched_getaffinity(0))
        launcher = jobs.launcher(self.nodes) if crowded else ["mpirun", "--bind-to", "hwthread"]
        command = (side.command(self.ranks) if side.command
                   else [*launcher, "-n", str(self.ranks), *wrapper,
                         str(install.BUILD / self.program)])
        env = {"OMPI_MCA_mpi_yield_when_idle": str(int(bool(crowded))), **self.env, **side.env}
        job = jobs.run([*command, *(measures or self.measures)], env, side.fixed, self.limit)
        if job.status != 0 or (side.fixed and not job.processes):
            sys.exit(f"{self.name}: the {side.name} job failed or lacked the plugins\n{job}")
        return job.stdout
