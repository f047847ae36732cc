# SPDX-License-Identifier: BSD-3-Clause
"""What the plugins add to MPI_Init and to each object, as the job grows."""
from comparison import Comparison
from support import cases

PROGRAM = "bench-lifecycle"
CYCLES = {"GROWTH_CYCLES": "100000"}

SUITE = [
    Comparison("MPI_Comm_dup on one rank", PROGRAM, 1, ["comm_dup"]),
    Comparison("lifecycle", PROGRAM, 2),
    Comparison("lifecycle", PROGRAM, 12),
    Comparison("scale on one node", PROGRAM, 128, ["init", "comm_dup", "win_allocate"], slow=True),
    Comparison("scale on 8 nodes", PROGRAM, 128, ["init", "comm_dup"], nodes=",".join(["16"] * 8),
               slow=True),
    Comparison("growth in 100,000 cycles", PROGRAM, 2, ["comm", "win", "request"], CYCLES,
               slow=True),
    Comparison("growth in 100,000 cycles on osc/ucx", PROGRAM, 2, ["win_dynamic"],
               {**CYCLES, **cases.variables("osc-ucx")}, slow=True, limit=3000),
]
