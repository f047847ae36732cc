# SPDX-License-Identifier: BSD-3-Clause
"""Solves Poisson's equation on a distributed grid with PETSc."""
from petsc4py import PETSc

grid = PETSc.DMDA().create([24, 24], stencil_width=1)
matrix = grid.createMat()
(left, right), (bottom, top) = grid.getRanges()
row, column = PETSc.Mat.Stencil(), PETSc.Mat.Stencil()
for x in range(left, right):
    for y in range(bottom, top):
        row.index = (x, y)
        for index, value in (((x, y), 4), ((x - 1, y), -1), ((x + 1, y), -1), ((x, y - 1), -1),
                             ((x, y + 1), -1)):
            if min(index) >= 0 and max(index) < 24:
                column.index = index
                matrix.setValueStencil(row, column, value)
matrix.assemble()
solution, load = matrix.createVecs()
load.set(1)
solver = PETSc.KSP().create()
solver.setOperators(matrix)
solver.setTolerances(rtol=1e-12)
solver.solve(load, solution)
assert solver.getConvergedReason() > 0
PETSc.Sys.Print(f"RESULT {solution.norm():.8f}")
