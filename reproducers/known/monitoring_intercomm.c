/* SPDX-License-Identifier: BSD-3-Clause */
/* Only the root of a scatter has send arguments. On an intercommunicator,
 * mca_coll_monitoring_scatter takes the receiver of the root's rank for the root. */
#include "reproducers/coll/lib/forms.h"

REPRODUCER(monitoring_intercomm)
{
    MPI_Comm inter = split_intercomm(1);
    int *words = ints_from(1, world_size), word = 0;
    reach_defect();
    MUST(MPI_Scatter(words, 1, world_rank == 0 ? MPI_INT : (MPI_Datatype)0, &word, 1, MPI_INT,
                     first_as_root(1), inter));
    EXPECT_EQUAL(word, world_rank);
}
