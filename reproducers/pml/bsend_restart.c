/* SPDX-License-Identifier: BSD-3-Clause */
/* Each start of a persistent buffered send takes what the buffer holds at that moment, whether or
 * not the message before it has left. */
#include "reproducers/pml/lib/pattern.h"

enum {
    LONGEST = 60000,
    ROUNDS = 6,
    BURST = 3
};

static int data[2 * LONGEST];

static void send_rounds(int length, int stride)
{
    MPI_Datatype type;
    MPI_Request requests[2];
    MPI_Type_vector(length, 1, stride, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Bsend_init(data, 1, type, 1, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Bsend_init(data, 1, type, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Type_free(&type);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < length; i++)
            data[(size_t)i * stride] = pattern_item(round, i);
        MUST(round % 2 ? MPI_Startall(2, requests) : MPI_Start(requests));
        MUST(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
        memset(data, 0, sizeof data);
        if (round + 1 >= BURST)
            MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void receive_rounds(int length)
{
    for (int round = 0; round < ROUNDS; round++) {
        MUST(MPI_Recv(data, length, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        expect_pattern(data, length, round, "a restarted send");
        if (round + 1 >= BURST)
            MPI_Barrier(MPI_COMM_WORLD);
    }
}

REPRODUCER(bsend_restart)
{
    static const int lengths[] = {LONGEST, 0, 10, 3000};
    int size = ROUNDS * (LONGEST * (int)sizeof(int) + MPI_BSEND_OVERHEAD);
    void *space = scratch((size_t)size, 1);
    if (world_size != 2)
        give_up("bsend_restart needs 2 ranks");
    MPI_Buffer_attach(space, size);
    reach_defect();
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        for (int stride = 1; stride <= 2; stride++) {
            if (world_rank == 0)
                send_rounds(lengths[i], stride);
            else
                receive_rounds(lengths[i]);
        }
    }
    MUST(MPI_Buffer_detach(&space, &size));
}
