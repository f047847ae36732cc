/* SPDX-License-Identifier: BSD-3-Clause */
/* The two sides may describe the same ints with different datatypes. Stock's part/persist uses the
 * sender's count with the receiver's datatype. */
#include "reproducers/known/lib/partitioned.h"

enum {
    EACH = 3
};

static bool arrives(bool as_one_item)
{
    MPI_Datatype type = as_one_item ? contiguous_ints(EACH) : MPI_INT;
    return complete_transfer(
        prepare_transfer(!world_rank, as_one_item ? 1 : EACH, type, MPI_COMM_WORLD),
        PARTITIONS * EACH, 1);
}

REPRODUCER(partitioned_mixed_types)
{
    expect_workaround(arrives(true));
    reach_defect();
    expect(arrives(world_rank == 1), "the partitions are in the wrong places");
}
