/* SPDX-License-Identifier: BSD-3-Clause */
/* A partitioned request may be freed without a start. Stock's part/persist leaves its set-up
 * behind, and the next request with that tag meets it. */
#include "reproducers/known/lib/partitioned.h"

static struct transfer prepare(void)
{
    return prepare_transfer(!world_rank, 1, MPI_INT, MPI_COMM_WORLD);
}

REPRODUCER(partitioned_unstarted)
{
    reach_defect();
    if (world_rank == 1) {
        struct transfer unused = prepare();
        MUST(MPI_Request_free(&unused.request));
    }
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    expect(complete_transfer(prepare(), PARTITIONS, 1), "the partitions have not arrived");
}
