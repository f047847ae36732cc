# SPDX-License-Identifier: BSD-3-Clause
"""The workload of ompi#12482: scatters on an intercommunicator, of buffers and of objects."""
from array import array

from mpi4py import MPI

LENGTH = 50000

world = MPI.COMM_WORLD
side = world.rank % 2
inter = world.Split(side).Create_intercomm(0, world, 1 - side)
for rooted_side in (0, 1):
    root = 0 if side != rooted_side else MPI.ROOT if inter.rank == 0 else MPI.PROC_NULL
    peers = range(inter.remote_size)
    if root == MPI.ROOT:
        blocks = array("i", [peer + 1 for peer in peers for _ in range(LENGTH)])
        inter.Scatter(blocks, None, root)
        blocks[:] = array("i", [-1]) * len(blocks)
    else:
        block = array("i", [0]) * LENGTH
        inter.Scatter(None, block if root == 0 else None, root)
        assert set(block) == {inter.rank + 1 if root == 0 else 0}
    got = inter.scatter([{"for": peer} for peer in peers] if root == MPI.ROOT else None, root)
    assert got == ({"for": inter.rank} if root == 0 else None)
world.Barrier()
if world.rank == 0:
    print("PASS")
