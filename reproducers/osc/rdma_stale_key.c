/* SPDX-License-Identifier: BSD-3-Clause */
/* A rank may attach a region while a peer accesses another. pause_injector.c stops the peer when it
 * has found its region in the target's table. The new region is lower, and takes that place. */
#include "reproducers/osc/lib/windows.h"

enum {
    TARGET,
    ORIGIN
};

static void let_target_attach(void)
{
    MUST(MPI_Send(NULL, 0, MPI_INT, TARGET, 0, MPI_COMM_WORLD));
    MUST(MPI_Recv(NULL, 0, MPI_INT, TARGET, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
}

REPRODUCER(rdma_stale_key)
{
    if (world_size != 2)
        give_up("rdma_stale_key needs exactly 2 ranks");
    char *lower = fresh_pages(4);
    long *higher = (long *)(lower + 3 * PAGE);
    MPI_Win win = dynamic_window();
    MUST(MPI_Win_attach(win, higher, PAGE));
    MPI_Aint address = address_on(TARGET, higher);
    /* This makes the connections. */
    if (world_rank == ORIGIN)
        put_long(win, 1, TARGET, address);
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    reach_defect();
    if (world_rank == ORIGIN) {
        ((void (*)(void (*)(void)))injector_function("pause_after_lookup"))(let_target_attach);
        put_long(win, 2, TARGET, address);
    } else {
        MUST(MPI_Recv(NULL, 0, MPI_INT, ORIGIN, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        MUST(MPI_Win_attach(win, lower, PAGE));
        MUST(MPI_Send(NULL, 0, MPI_INT, ORIGIN, 0, MPI_COMM_WORLD));
    }
    settle(win);
    if (world_rank == TARGET) {
        EXPECT_EQUAL(*higher, 2);
        MUST(MPI_Win_detach(win, lower));
    }
    MUST(MPI_Win_detach(win, higher));
    MUST(MPI_Win_free(&win));
}
