/* SPDX-License-Identifier: BSD-3-Clause */
/* Disjoint communicators may each create a window at the same time. With pause_injector.c, a rank
 * that has made a window's shared file waits until the other pair's is made too.
 *
 * Arguments: flavors. */
#include "reproducers/osc/lib/windows.h"

#include <dlfcn.h>

static void meet_other_maker(void)
{
    int other = world_rank ^ 2;
    MUST(MPI_Sendrecv(NULL, 0, MPI_INT, other, 0, NULL, 0, MPI_INT, other, 0, MPI_COMM_WORLD,
                      MPI_STATUS_IGNORE));
}

static void exchange_ranks(MPI_Comm pair, int flavor)
{
    const int number = world_rank + 1, partner = !(world_rank % 2);
    struct exposed exposed = expose(pair, flavor, sizeof number, MPI_INFO_NULL);
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_Win_fence(0, exposed.win));
    MUST(MPI_Put(&number, 1, MPI_INT, partner, exposed.start[partner], 1, MPI_INT, exposed.win));
    MUST(MPI_Win_fence(0, exposed.win));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    EXPECT_EQUAL(*(int *)exposed.memory, (world_rank ^ 1) + 1);
    withdraw(&exposed);
}

REPRODUCER(windows_on_split)
{
    MPI_Comm pair;
    if (world_size != 4)
        give_up("windows_on_split needs 4 ranks");
    MUST(MPI_Comm_split(MPI_COMM_WORLD, world_rank / 2, world_rank, &pair));
    MPI_Comm_set_errhandler(pair, MPI_ERRORS_RETURN);
    void (*pause_after_file)(void (*)(void)) = dlsym(RTLD_DEFAULT, "pause_after_file");
    reach_defect();
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        if (pause_after_file)
            pause_after_file(meet_other_maker);
        exchange_ranks(pair, flavor);
    }
    MUST(MPI_Comm_free(&pair));
}
