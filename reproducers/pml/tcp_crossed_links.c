/* SPDX-License-Identifier: BSD-3-Clause */
/* Two processes may begin to send to each other at the same moment. With btl_tcp_links above 1,
 * each then opens connections to the other before it has accepted any. The ranks meet outside
 * MPI to keep in step, since a barrier would accept the connections.
 *
 * Argument: "first" crosses the very first messages. Without it, long ones that are not contiguous
 * cross, which go over all links. */
#include "reproducers/pml/lib/pattern.h"
#include "reproducers/pml/lib/side_channel.h"

enum {
    LENGTH = 1 << 18,
    ROUNDS = 4
};

static void cross_first_messages(int peer)
{
    MPI_Request send;
    int word = -1;
    MUST(MPI_Isend(&world_rank, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &send));
    meet_outside_mpi();
    MUST(MPI_Recv(&word, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    MUST(MPI_Wait(&send, MPI_STATUS_IGNORE));
    EXPECT_EQUAL(word, peer);
    for (int round = 0; round < ROUNDS; round++) {
        if (world_rank == 0)
            MUST(MPI_Ssend(&round, 1, MPI_INT, peer, 0, MPI_COMM_WORLD));
        else
            MUST(MPI_Recv(&word, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        EXPECT_EQUAL(word, world_rank == 0 ? peer : round);
    }
}

/* Ours may still need this rank's progress to arrive. */
static void await_both_announcements(int peer)
{
    signal_other_rank();
    for (int found; !was_signalled();)
        MPI_Iprobe(peer, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    meet_outside_mpi();
}

static void cross_long_messages(int peer, int round, MPI_Datatype every_other)
{
    static int out[2 * LENGTH], in[LENGTH];
    MPI_Request requests[2];
    for (int i = 0; i < LENGTH; i++)
        out[(size_t)2 * i] = pattern_item(2 * round + world_rank, i);
    MUST(MPI_Isend(out, 1, every_other, peer, 0, MPI_COMM_WORLD, &requests[0]));
    MUST(MPI_Probe(peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    if (round == 0)
        await_both_announcements(peer);
    MUST(MPI_Irecv(in, LENGTH, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[1]));
    for (int done, step = 0; round == 0 && step < 2; step++) {
        meet_outside_mpi();
        MPI_Request_get_status(requests[1], &done, MPI_STATUS_IGNORE);
    }
    MUST(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
    expect_pattern(in, LENGTH, 2 * round + peer, "a long message");
}

REPRODUCER(tcp_crossed_links)
{
    if (world_size != 2)
        give_up("tcp_crossed_links needs 2 ranks");
    /* Once both channels are open, a signal never keeps its sender out of MPI. */
    meet_outside_mpi();
    if (has_argument("first")) {
        reach_defect();
        cross_first_messages(!world_rank);
        return;
    }
    MPI_Datatype every_other;
    MPI_Type_vector(LENGTH, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    MUST(world_rank == 0 ? MPI_Ssend(NULL, 0, MPI_INT, 1, 1, MPI_COMM_WORLD)
                         : MPI_Recv(NULL, 0, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    reach_defect();
    for (int round = 0; round < ROUNDS; round++)
        cross_long_messages(!world_rank, round, every_other);
    MPI_Type_free(&every_other);
}
