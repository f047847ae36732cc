# SPDX-License-Identifier: BSD-3-Clause
"""Two ranks map a grid of one process, and store an empty info value."""
from mpi4py import MPI

world = MPI.COMM_WORLD
assert world.Cart_map([1]) == (MPI.UNDEFINED if world.rank else 0)
info = MPI.Info.Create()
info.Set("label", "")
assert info.Get("label") == ""
info.Free()
print("PASS")
