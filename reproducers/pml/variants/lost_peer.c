/* SPDX-License-Identifier: BSD-3-Clause */
/* With fault tolerance on, the first process of a host that rank 0 sends to has died. That send
 * fails, and those to the host's other process arrive. */
#include "reproducers/harness.h"

#include <signal.h>

enum {
    SURVIVOR = 2,
    LOST = 3,
    MESSAGES = 12
};

REPRODUCER(lost_peer)
{
    need_ranks(LOST + 1);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (world_rank == LOST)
        raise(SIGKILL);
    if (world_rank == 0) {
        sleep(1); /* outside MPI, where it does not learn of the loss */
        expect(MPI_Ssend(NULL, 0, MPI_INT, LOST, 0, MPI_COMM_WORLD) != MPI_SUCCESS,
               "a send to a lost rank succeeded");
    }
    for (int number = 0; number < MESSAGES; number++) {
        int word = world_rank == 0 ? number : -1;
        if (world_rank == 0)
            MUST(MPI_Ssend(&word, 1, MPI_INT, SURVIVOR, 0, MPI_COMM_WORLD));
        if (world_rank == SURVIVOR) {
            MUST(MPI_Recv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
            EXPECT_EQUAL(word, number);
        }
    }
}
