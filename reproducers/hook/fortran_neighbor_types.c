/* SPDX-License-Identifier: BSD-3-Clause */
/* On a grid, MPI_Neighbor_alltoallw takes two datatypes for each dimension, however few the ranks
 * are. This calls the Fortran binding as a Fortran program would. */
#include "reproducers/harness.h"

#include <dlfcn.h>

enum {
    DIMENSIONS = 3,
    NEIGHBORS = 2 * DIMENSIONS
};

REPRODUCER_STARTED(fortran_neighbor_types, WITHOUT_MPI)
{
    void (*alltoallw)(void *, MPI_Fint *, MPI_Aint *, MPI_Fint *, void *, MPI_Fint *, MPI_Aint *,
                      MPI_Fint *, MPI_Fint *, MPI_Fint *) = NULL;
    void *library = dlopen("libmpi_mpifh.so.40", RTLD_NOW | RTLD_GLOBAL);
    if (library)
        *(void **)&alltoallw = dlsym(library, "mpi_neighbor_alltoallw_");
    if (!alltoallw)
        give_up("this MPI has no Fortran bindings");

    MPI_Comm grid;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MUST(MPI_Cart_create(MPI_COMM_SELF, DIMENSIONS, (int[]){1, 1, 1}, (int[]){true, true, true},
                         false, &grid));
    MPI_Comm_set_errhandler(grid, MPI_ERRORS_RETURN);
    MPI_Fint comm = MPI_Comm_c2f(grid), counts[NEIGHBORS], types[NEIGHBORS], status;
    MPI_Aint offsets[NEIGHBORS];
    int out[NEIGHBORS], in[NEIGHBORS] = {0};
    for (int i = 0; i < NEIGHBORS; i++) {
        out[i] = 1 + i / 2;
        counts[i] = 1;
        types[i] = MPI_Type_c2f(MPI_INT);
        offsets[i] = i * (MPI_Aint)sizeof(int);
    }
    reach_defect();
    alltoallw(out, counts, offsets, types, in, counts, offsets, types, &comm, &status);
    must_succeed(status, "MPI_Neighbor_alltoallw");
    for (int i = 0; i < NEIGHBORS; i++)
        EXPECT_EQUAL(in[i], out[i]);
    MPI_Comm_free(&grid);
    MPI_Finalize();
}
