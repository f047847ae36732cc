# SPDX-License-Identifier: BSD-3-Clause
"""The workload of ompi#12367: a pickled alltoall as the first use of a new intercommunicator."""
import os

from mpi4py import MPI

world = MPI.COMM_WORLD
side = world.rank % 2
half = world.Split(side)
for attempt in range(2):
    os.environ["EARLY_ARMED"] = "1"
    inter = half.Create_intercomm(0, world, 1 - side)
    os.environ["EARLY_ARMED"] = "0"
    peers = range(inter.remote_size)
    received = inter.alltoall([(attempt, world.rank, [peer] * 50 * peer) for peer in peers])
    assert received == [(attempt, 2 * peer + 1 - side, [inter.rank] * 50 * inter.rank)
                        for peer in peers]
    inter.Free()
half.Free()
world.Barrier()
if world.rank == 0:
    print("PASS")
