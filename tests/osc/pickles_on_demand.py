# SPDX-License-Identifier: BSD-3-Clause
"""An mpi4py program that publishes objects by attaching them to a dynamic window."""
import pickle

from mpi4py import MPI


def exchange(comm):
    win = MPI.Win.Create_dynamic(comm=comm)
    pickles = [bytearray(pickle.dumps((comm.rank, "x" * length))) for length in range(100)]
    for data in pickles:
        win.Attach(data)
    places = comm.allgather([(MPI.Get_address(data), len(data)) for data in pickles])
    neighbour = (comm.rank + 1) % comm.size
    for length, (address, size) in enumerate(places[neighbour]):
        data = bytearray(size)
        win.Lock(neighbour, MPI.LOCK_SHARED)
        win.Get(data, neighbour, (address, size, MPI.BYTE))
        win.Unlock(neighbour)
        assert pickle.loads(data) == (neighbour, "x" * length)
    comm.Barrier()
    for data in pickles:
        win.Detach(data)
    win.Free()


exchange(MPI.COMM_WORLD)
exchange(MPI.COMM_SELF)
print("PASS")
