/* SPDX-License-Identifier: BSD-3-Clause */
/* In MPI_Neighbor_allgather the counts must match along edges only, so a rank may pass 0 for one
 * direction. */
#include "reproducers/hook/lib/chain.h"

static void exchange(MPI_Comm comm, int send_count, int receive_count, int source)
{
    int in[2] = {-1, -1};
    MUST(
        MPI_Neighbor_allgather(&world_rank, send_count, MPI_INT, in, receive_count, MPI_INT, comm));
    EXPECT_EQUAL(in[0], receive_count ? source : -1);
}

REPRODUCER(neighbor_allgather_one_way)
{
    struct chain chain = make_chain();
    MPI_Comm pair;
    MUST(MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){false}, false, &pair));
    reach_defect();
    /* Only the first edge carries data, and then all do. */
    exchange(chain.comm, world_rank == 0, world_rank == 1, 0);
    exchange(chain.comm, chain.sends, chain.receives, world_rank - 1);
    if (pair != MPI_COMM_NULL) {
        exchange(pair, world_rank == 0, world_rank == 1, 0);
        MUST(MPI_Comm_free(&pair));
    }
    MUST(MPI_Comm_free(&chain.comm));
}
