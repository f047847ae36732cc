# SPDX-License-Identifier: BSD-3-Clause
"""What pml/sync adds to a message with default settings, and the price of the probe."""
from comparison import STOCK, Comparison, Side
from support import cases

PROGRAM = "bench-messages"
TCP = {**cases.variables("tcp"), "BENCH_SLOW_LINK": "1"}
PROBING = Side("fixed", fixed=True, env={"OMPI_MCA_hotfix_enable": "tcp_silent_link"})

SUITE = [
    Comparison("messages on ob1, shared memory", PROGRAM, env=cases.variables("ob1")),
    Comparison("messages on ob1, TCP", PROGRAM, env=TCP),
    Comparison("messages on ob1, TCP with tcp_silent_link", PROGRAM, env=TCP,
               measures=["first_round_trip", "latency"], sides=[STOCK, PROBING]),
    Comparison("messages on ob1, TCP with btl_tcp_links=2", PROGRAM,
               env={**TCP, "OMPI_MCA_btl_tcp_links": "2"}, measures=["latency", "bandwidth"]),
    Comparison("messages on pml/ucx", PROGRAM, env=cases.variables("pml-ucx")),
]
