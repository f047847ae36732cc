/* SPDX-License-Identifier: BSD-3-Clause */
/* The messages of MPI_Comm_create_group never match a receive of the program's. */
#include "reproducers/harness.h"

static void create_beside_a_receive(MPI_Group everyone, int tag, int receive_tag)
{
    MPI_Comm made;
    MPI_Request request;
    int word = -1, next = (world_rank + 1) % world_size;
    MPI_Irecv(&word, 1, MPI_INT, MPI_ANY_SOURCE, receive_tag, MPI_COMM_WORLD, &request);
    MUST(MPI_Comm_create_group(MPI_COMM_WORLD, everyone, tag, &made));
    MUST(MPI_Send(&next, 1, MPI_INT, next, tag, MPI_COMM_WORLD));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    EXPECT_EQUAL(word, world_rank);
    MUST(MPI_Barrier(made));
    MUST(MPI_Comm_free(&made));
}

/* Rank 1 arrives only after a duplicate that the others must keep working on meanwhile. */
static void create_beside_a_duplicate(MPI_Group everyone)
{
    MPI_Comm made, copy;
    MPI_Request request;
    MUST(MPI_Comm_idup(MPI_COMM_WORLD, &copy, &request));
    if (world_rank == 1)
        MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    MUST(MPI_Comm_create_group(MPI_COMM_WORLD, everyone, 1, &made));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    MUST(MPI_Comm_free(&made));
    MUST(MPI_Comm_free(&copy));
}

REPRODUCER(create_group_wildcard)
{
    MPI_Group everyone;
    int *highest_tag, is_set;
    need_ranks(2);
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&highest_tag, &is_set);
    reach_defect();
    create_beside_a_receive(everyone, 1, MPI_ANY_TAG);
    create_beside_a_receive(everyone, *highest_tag, *highest_tag);
    create_beside_a_duplicate(everyone);
    MPI_Group_free(&everyone);
}
