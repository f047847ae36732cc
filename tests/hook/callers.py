# SPDX-License-Identifier: BSD-3-Clause
"""Two ranks map a grid of one process."""
from mpi4py import MPI

world = MPI.COMM_WORLD
assert world.Cart_map([1]) == (MPI.UNDEFINED if world.rank else 0)
print("PASS")
