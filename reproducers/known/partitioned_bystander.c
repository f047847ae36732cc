/* SPDX-License-Identifier: BSD-3-Clause */
/* A partitioned message involves two ranks. Stock's part/persist duplicates MPI_COMM_WORLD on first
 * use, and so waits for ranks that make no partitioned call. */
#include "reproducers/known/lib/partitioned.h"

REPRODUCER(partitioned_bystander)
{
    need_ranks(3);
    reach_defect();
    if (world_rank < 2)
        expect(complete_transfer(prepare_transfer(!world_rank, 1, MPI_INT, MPI_COMM_WORLD),
                                 PARTITIONS, 1),
               "the partitions have not arrived");
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}
