/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Parrived says yes for an inactive request. Stock says no for one that has never started. */
#include "reproducers/known/lib/partitioned.h"

REPRODUCER(parrived_inactive)
{
    struct transfer transfer = prepare_transfer(!world_rank, 1, MPI_INT, MPI_COMM_WORLD);
    reach_defect();
    expect(world_rank == 0 || first_partition_arrived(transfer), "MPI_Parrived says no");
    expect(complete_transfer(transfer, PARTITIONS, 1), "the partitions have not arrived");
}
