# SPDX-License-Identifier: BSD-3-Clause
"""Each rank updates one column of an HDF5 dataset of so many MiB. The others must stay."""
import sys

import mpi4py
import numpy

# As in a C or Fortran program. ompio does not sieve under MPI_THREAD_MULTIPLE.
mpi4py.rc.thread_level = "funneled"
import h5py  # noqa: E402
from mpi4py import MPI  # noqa: E402

world = MPI.COMM_WORLD
rows = int(sys.argv[1]) * 1024
if world.rank == 0:
    wanted = numpy.arange(rows * 256, dtype="i4").reshape(rows, 256)
    with h5py.File("table.h5", "w") as file:
        file["table"] = wanted
world.Barrier()
with h5py.File("table.h5", "r+", driver="mpio", comm=world) as file:
    table = file["table"]
    with table.collective:
        table[:, 2 * world.rank] = numpy.full(rows, -1, "i4")
if world.rank == 0:
    wanted[:, 0:2 * world.size:2] = -1
    with h5py.File("table.h5") as file:
        damaged = (file["table"][...] != wanted).sum()
    print(f"WRONG: {damaged} of {wanted.size} values" if damaged else "PASS")
