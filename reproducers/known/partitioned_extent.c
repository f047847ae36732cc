/* SPDX-License-Identifier: BSD-3-Clause */
/* A partition begins where the items before it end, by their extent. Stock's part/persist steps by
 * their size. */
#include "reproducers/known/lib/partitioned.h"

static bool arrives(MPI_Datatype type, int stride)
{
    return complete_transfer(prepare_transfer(!world_rank, 1, type, MPI_COMM_WORLD), PARTITIONS,
                             stride);
}

REPRODUCER(partitioned_extent)
{
    expect_workaround(arrives(MPI_INT, 1));
    reach_defect();
    expect(arrives(resized(MPI_INT, sizeof(int[2])), 2), "the partitions are in the wrong places");
}
