/* SPDX-License-Identifier: BSD-3-Clause */
/* Each start of a persistent buffered send takes what the buffer holds at that moment. */
#include "reproducers/harness.h"

enum {
    LENGTH = 60000,
    ROUNDS = 2,
    SPACE = (LENGTH * sizeof(int) + MPI_BSEND_OVERHEAD) * 2 * ROUNDS
};

static int data[LENGTH];

/* The sender starts `burst` messages before the receiver takes any. */
static bool delivers(int burst)
{
    MPI_Request request = MPI_REQUEST_NULL;
    bool delivered = true;
    if (world_rank == 0)
        MUST(MPI_Bsend_init(data, LENGTH, MPI_INT, 1, 0, MPI_COMM_WORLD, &request));
    for (int first = 1; first <= ROUNDS; first += burst) {
        for (int round = first; world_rank == 0 && round < first + burst; round++) {
            data[LENGTH - 1] = round;
            MUST(MPI_Start(&request));
            MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
        }
        MUST(MPI_Barrier(MPI_COMM_WORLD));
        for (int round = first; world_rank == 1 && round < first + burst; round++) {
            MUST(MPI_Recv(data, LENGTH, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
            delivered &= data[LENGTH - 1] == round;
        }
        MUST(MPI_Barrier(MPI_COMM_WORLD));
    }
    if (request != MPI_REQUEST_NULL)
        MPI_Request_free(&request);
    return delivered;
}

REPRODUCER(cm_bsend_restart)
{
    int size = SPACE;
    void *space = scratch((size_t)size, 1);
    if (world_size != 2)
        give_up("cm_bsend_restart needs 2 ranks");
    MPI_Buffer_attach(space, size);
    reach_defect();
    expect(delivers(1), "a message has another round's data");
    expect(delivers(ROUNDS), "a message of a burst has another round's data");
    MUST(MPI_Buffer_detach(&space, &size));
}
