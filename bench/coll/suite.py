# SPDX-License-Identifier: BSD-3-Clause
"""Collectives: calls that stay with stock, algorithms that are replaced, and scratch memory."""
from comparison import Comparison
from support import cases

PROGRAM = "bench-coll"
MIB = 1 << 20
UNIFORM = ["bcast", "gather", "scatter", "allgather", "alltoall"]
OTHERS = ["gatherv", "allgatherv", "alltoallv", "reduce", "allreduce", "reduce_scatter"]
ON_HAN = ["bcast", "gather", "scatter", "allgather", "reduce", "allreduce"]
DERIVED = [*UNIFORM, "reduce", "allreduce"]
INTER_VECTORS = ["gatherv", "scatterv", "allgatherv"]
SCRATCH = [f"scratch:last:strided:{size * MIB}" for size in (4, 40)]


def each(calls: list[str], *variants: str) -> list[str]:
    return [f"{call}:{variant}" for call in calls for variant in variants]


SUITE = [
    # The budget is 1.03 times stock's time, or 20 ns more. One rank shows the plugin's own share.
    Comparison("collectives on one rank", PROGRAM, 1,
               each(["allgather", "alltoallv", "allreduce"], "self", "self:i")),
    Comparison("collectives that stay with stock", PROGRAM, 2, [
        *each(UNIFORM + OTHERS, "8", str(MIB)),
        *each(["barrier", "bcast", "alltoall", "allreduce"], "i", "persistent"),
        *each(["bcast", "allgather"], "derived"),
        *each(["bcast", "allreduce"], "inter"), "neighbor_alltoall:ring"]),
    # The budget is 1.5 times stock's time for small calls, and 1.25 from 64 KiB on.
    Comparison("collectives on derived types, direct", PROGRAM, 2,
               each(DERIVED, *(f"{layout}:{size}" for layout in ("strided", "columns")
                               for size in (64, 65536, MIB, 10 * MIB)))),
    Comparison("collectives on derived types, relayed", PROGRAM, 4,
               each(["gather", "scatter", "allgather"],
                    *(f"last:strided:{size}" for size in (64, 65536, MIB, 10 * MIB)))),
    Comparison("collectives on derived types, between nodes", PROGRAM, 4,
               each(ON_HAN, *(f"strided:{size}" for size in (64, 65536, MIB, 10 * MIB))),
               cases.variables("han"), nodes="2,2"),
    # The budget is stock's time.
    Comparison("collectives that are replaced", PROGRAM, 2, [
        *each(INTER_VECTORS, "inter:8", f"inter:{MIB}"),
        *each(["neighbor_alltoall"], "ring:i:8", "ring:persistent:8", f"ring:i:{MIB}")]),
    Comparison("collectives that are replaced", PROGRAM, 8, [
        *each(INTER_VECTORS, "inter:8", "inter:65536"),
        *each(["barrier", "reduce_scatter"], "inter:i", "inter:persistent")]),
    # The aim is half of stock's time, whether 1 MiB is the whole vector or each rank's share.
    Comparison("collectives: reduce_scatter between 8 and 8", PROGRAM, 16,
               each(["reduce_scatter"], f"inter:{MIB // 8}", f"inter:i:{MIB // 8}",
                    f"inter:{MIB}")),
    # The budget is 16 MiB more than stock's.
    Comparison("collectives' scratch memory", PROGRAM, 4, [
        *each(DERIVED, *SCRATCH),
        *each([*INTER_VECTORS, "reduce_scatter"], f"scratch:inter:{MIB}")]),
    Comparison("collectives' scratch memory, between nodes", PROGRAM, 4, each(ON_HAN, *SCRATCH),
               cases.variables("han"), nodes="2,2"),
]
