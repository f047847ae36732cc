# SPDX-License-Identifier: BSD-3-Clause
"""What pml/sync adds to a message with default settings."""
from comparison import Comparison
from support import cases

PROGRAM = "bench-messages"
TCP = {**cases.variables("tcp"), "BENCH_SLOW_LINK": "1"}

SUITE = [
    Comparison("messages on ob1, shared memory", PROGRAM, env=cases.variables("ob1")),
    Comparison("messages with threads", PROGRAM, measures=["latency", "stream"], slow=True,
               env={**cases.variables("ob1"), "OMPI_MPI_THREAD_LEVEL": "3"}),
    Comparison("messages on ob1, TCP", PROGRAM, env=TCP),
    Comparison("messages on ob1, TCP with btl_tcp_links=2", PROGRAM,
               env={**TCP, "OMPI_MCA_btl_tcp_links": "2"}, measures=["latency", "bandwidth"]),
    Comparison("messages on pml/ucx", PROGRAM, env=cases.variables("pml-ucx")),
    Comparison("messages on pml/cm", PROGRAM, measures=["latency", "stream"], slow=True,
               env={**cases.variables("ofi"), "BENCH_SLOW_LINK": "1"}),
    # A job of one rank waits for nobody, so its instructions can be compared with stock's.
    *(Comparison(f"requests on {name}, {whom}", "bench-requests", ranks, env=cases.variables(name))
      for name in ("ob1", "pml-ucx") for ranks, whom in ((1, "alone"), (2, "in a pair"))),
]
