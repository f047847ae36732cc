/* SPDX-License-Identifier: BSD-3-Clause */
/* However many collectives there have been, a user's wildcard receive takes none of their
 * messages. There are enough of them to go through 2^19 tags, four at a time. */
#include "reproducers/coll/lib/forms.h"

REPRODUCER(many_inter_broadcasts)
{
    enum {
        CALLS = 135000,
        CALLS_AHEAD = 200
    };
    need_ranks(2);
    MPI_Comm inter = split_intercomm(1);
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    int last_word = 0, ended = 0;
    if (world_rank == 1)
        MUST(MPI_Irecv(&last_word, 1, MPI_INT, 0, MPI_ANY_TAG, inter, &requests[1]));
    for (int call = 1; call <= CALLS; call++) {
        int value = world_rank ? 0 : call;
        MUST(MPI_Ibcast(&value, 1, MPI_INT, first_as_root(1), inter, &requests[0]));
        MUST(MPI_Waitany(2, requests, &ended, MPI_STATUS_IGNORE));
        expect(ended == 0 && value == call, "the wildcard receive took broadcast %d", last_word);
        if (call % CALLS_AHEAD == 0)
            MUST(MPI_Barrier(MPI_COMM_WORLD));
    }
    if (world_rank == 0)
        MUST(MPI_Send(&last_word, 1, MPI_INT, 0, 0, inter));
    MUST(MPI_Wait(&requests[1], MPI_STATUS_IGNORE));
}
