# SPDX-License-Identifier: BSD-3-Clause
"""Each rank writes its columns of an HDF5 dataset, collectively, and all read the whole."""
import h5py
import numpy
from mpi4py import MPI

world = MPI.COMM_WORLD
wanted = numpy.arange(64.0 * 4 * world.size).reshape(64, -1)
with h5py.File("columns.h5", "w", driver="mpio", comm=world) as file:
    dataset = file.create_dataset("values", wanted.shape, "f8")
    with dataset.collective:
        dataset[:, world.rank::world.size] = wanted[:, world.rank::world.size]
with h5py.File("columns.h5", "r", driver="mpio", comm=world) as file:
    with file["values"].collective:
        found = file["values"][:]
assert (found == wanted).all()
if world.rank == 0:
    print(f"RESULT {found.sum():.1f}")
