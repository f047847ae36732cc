"""What pml/sync adds to a message, with default settings."""
from comparison import Comparison
from support import cases

PROGRAM = "bench-messages"

SUITE = [
    Comparison("messages on ob1, shared memory", PROGRAM, env=cases.variables("ob1")),
    Comparison("messages on ob1, TCP", PROGRAM,
               env={**cases.variables("tcp"), "BENCH_SLOW_LINK": "1"}),
    Comparison("messages on pml/ucx", PROGRAM, env=cases.variables("pml-ucx")),
]
