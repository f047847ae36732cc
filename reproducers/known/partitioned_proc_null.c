/* SPDX-License-Identifier: BSD-3-Clause */
/* Communication with MPI_PROC_NULL completes at once. Stock's part/persist takes it for a rank. */
#include "reproducers/known/lib/partitioned.h"

REPRODUCER(partitioned_proc_null)
{
    reach_defect();
    complete_transfer(prepare_transfer(MPI_PROC_NULL, 1, MPI_INT, MPI_COMM_WORLD), 0, 1);
}
