/* SPDX-License-Identifier: BSD-3-Clause */
/* The messages of MPI_Comm_create_group never match a receive of the program's. Stock sends them on
 * the parent communicator with the user's tag. */
#include "reproducers/known/lib/workaround.h"

enum {
    WORD = 42
};

static bool receives_own_message(MPI_Comm parent)
{
    MPI_Comm made;
    MPI_Group everyone;
    MPI_Request request = MPI_REQUEST_NULL;
    int word = world_rank == 0 ? 0 : WORD;
    MPI_Comm_group(parent, &everyone);
    if (world_rank == 0)
        MPI_Irecv(&word, 1, MPI_INT, 1, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    MUST(MPI_Comm_create_group(parent, everyone, 1, &made));
    if (world_rank == 1)
        MPI_Send(&word, 1, MPI_INT, 0, 2, MPI_COMM_WORLD);
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    return word == WORD;
}

REPRODUCER(create_group_wildcard)
{
    MPI_Comm duplicate;
    need_ranks(2);
    MPI_Comm_dup(MPI_COMM_WORLD, &duplicate);
    expect_workaround(receives_own_message(duplicate));
    reach_defect();
    expect(receives_own_message(MPI_COMM_WORLD), "the receive took another message");
}
