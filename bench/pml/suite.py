# SPDX-License-Identifier: BSD-3-Clause
"""What pml/sync adds to a message with default settings."""
from comparison import Comparison
from support import cases

PROGRAM = "bench-messages"
TCP = {**cases.variables("tcp"), "BENCH_SLOW_LINK": "1"}

SUITE = [
    Comparison("messages on ob1, shared memory", PROGRAM, env=cases.variables("ob1")),
    Comparison("messages on ob1, TCP", PROGRAM, env=TCP),
    Comparison("messages on ob1, TCP with btl_tcp_links=2", PROGRAM,
               env={**TCP, "OMPI_MCA_btl_tcp_links": "2"}, measures=["latency", "bandwidth"]),
    Comparison("messages on pml/ucx", PROGRAM, env=cases.variables("pml-ucx")),
]
