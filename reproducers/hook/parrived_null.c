/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Parrived says yes for MPI_REQUEST_NULL. */
#include "reproducers/hook/lib/mpi_4.h"

REPRODUCER(parrived_null)
{
    int arrived = false;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    reach_defect();
    MUST(MPI_Parrived(MPI_REQUEST_NULL, 0, &arrived));
    expect(arrived, "MPI_Parrived says no");
}
