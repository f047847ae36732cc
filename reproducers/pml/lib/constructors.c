/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/pml/lib/constructors.h"

#include <pthread.h>
#include <stdatomic.h>

/* Eager and rendezvous messages in turn, on every btl. */
static const int lengths[FIRST_MESSAGES] = {1, 50000, 0, 700, 50000, 3};

enum {
    LONGEST = 50000
};

static MPI_Comm half, halves, ring;
static MPI_Group everyone, our_half;

static int join_halves_by_port(int side, MPI_Comm *made)
{
    char port[MPI_MAX_PORT_NAME] = "";
    if (world_rank == 0)
        MUST(MPI_Open_port(MPI_INFO_NULL, port));
    MPI_Bcast(port, sizeof port, MPI_CHAR, 0, MPI_COMM_WORLD);
    return (side ? MPI_Comm_connect : MPI_Comm_accept)(port, MPI_INFO_NULL, 0, half, made);
}

static int construct_topology(const char *name, MPI_Comm *made)
{
    MPI_Comm world = MPI_COMM_WORLD;
    int next = (world_rank + 1) % world_size, one = 1;
    int previous = (world_rank + world_size - 1) % world_size;
    if (strcmp(name, "cart") == 0)
        return MPI_Cart_create(world, 1, &world_size, &one, 0, made);
    if (strcmp(name, "cart_sub") == 0)
        return MPI_Cart_sub(ring, &one, made);
    if (strcmp(name, "graph") == 0)
        return MPI_Graph_create(world, world_size, scratch((size_t)world_size, sizeof(int)), &one,
                                0, made);
    if (strcmp(name, "dist_graph") == 0)
        return MPI_Dist_graph_create(world, 1, &world_rank, &one, &next, &one, MPI_INFO_NULL, 0,
                                     made);
    if (strcmp(name, "adjacent") != 0)
        give_up("there is no constructor %s", name);
    return MPI_Dist_graph_create_adjacent(world, 1, &previous, &one, 1, &next, &one, MPI_INFO_NULL,
                                          0, made);
}

static int construct(const char *name, MPI_Comm *made)
{
    MPI_Comm world = MPI_COMM_WORLD;
    int side = world_rank % 2;
    if (strcmp(name, "intercomm") == 0)
        return MPI_Intercomm_create(half, 0, world, !side, 1, made);
    if (strcmp(name, "merge") == 0)
        return MPI_Intercomm_merge(halves, side, made);
    if (strcmp(name, "inter_dup") == 0)
        return MPI_Comm_dup(halves, made);
    if (strcmp(name, "inter_split") == 0)
        return MPI_Comm_split(halves, 0, -world_rank, made);
    if (strcmp(name, "inter_create") == 0)
        return MPI_Comm_create(halves, our_half, made);
    if (strcmp(name, "dup_with_info") == 0)
        return MPI_Comm_dup_with_info(world, MPI_INFO_NULL, made);
    if (strcmp(name, "dup") == 0)
        return MPI_Comm_dup(world, made);
    if (strcmp(name, "split") == 0)
        return MPI_Comm_split(world, 0, -world_rank, made);
    if (strcmp(name, "split_type") == 0)
        return MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, made);
    if (strcmp(name, "create") == 0)
        return MPI_Comm_create(world, everyone, made);
    if (strcmp(name, "create_group") == 0)
        return MPI_Comm_create_group(world, everyone, 2, made);
    if (strcmp(name, "connect") == 0)
        return join_halves_by_port(side, made);
    if (strcmp(name, "idup") != 0)
        return construct_topology(name, made);
    MPI_Request request;
    MUST(MPI_Comm_idup(world, made, &request));
    return MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void exchange_first_messages(MPI_Comm comm, const char *name, int round)
{
    int rank, peers = peer_count(comm);
    MPI_Comm_rank(comm, &rank);
    int *out = malloc(sizeof *out * (FIRST_MESSAGES + 1) * LONGEST),
        *in = out + (size_t)FIRST_MESSAGES * LONGEST;
    MPI_Request *sends = scratch((size_t)peers * FIRST_MESSAGES, sizeof *sends);
    for (int i = 0; i < FIRST_MESSAGES; i++) {
        int *data =
            fill_pattern(out + (size_t)i * LONGEST, lengths[i], 100 * round + 10 * rank + i);
        for (int peer = 0; peer < peers; peer++)
            MPI_Isend(data, lengths[i], MPI_INT, peer, i, comm, &sends[i * peers + peer]);
    }
    for (int i = 0; i < FIRST_MESSAGES; i++) {
        for (int peer = 0; peer < peers; peer++) {
            MPI_Status status;
            MUST(MPI_Recv(in, LONGEST, MPI_INT, peer, MPI_ANY_TAG, comm, &status));
            EXPECT_EQUAL(status.MPI_TAG, i);
            expect_pattern(in, lengths[i], 100 * round + 10 * peer + i, name);
        }
    }
    MUST(MPI_Waitall(peers * FIRST_MESSAGES, sends, MPI_STATUSES_IGNORE));
    free(out);
}

static void try_constructor(const char *name)
{
    for (int round = 0; round < 2; round++) {
        MPI_Comm comm;
        setenv("EARLY_ARMED", "1", 1);
        MUST(construct(name, &comm));
        setenv("EARLY_ARMED", "0", 1);
        exchange_first_messages(comm, name, round);
        (strcmp(name, "connect") == 0 ? MPI_Comm_disconnect : MPI_Comm_free)(&comm);
    }
}

static void expect_no_stray(MPI_Comm parent)
{
    int stray;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, parent, &stray, MPI_STATUS_IGNORE);
    expect(!stray, "a message appeared on a parent communicator");
}

void try_constructors(void)
{
    static const char *const all[] = {
        "intercomm",   "merge",        "inter_dup",     "dup",      "idup",       "split",
        "split_type",  "create",       "create_group",  "cart",     "dist_graph", "connect",
        "inter_split", "inter_create", "dup_with_info", "cart_sub", "graph",      "adjacent"};
    need_ranks(2);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, 0, &half);
    MPI_Comm_group(half, &our_half);
    MUST(construct("intercomm", &halves));
    MUST(construct("cart", &ring));
    reach_defect();
    for (size_t i = 0; !*argument(0) && i < sizeof all / sizeof *all; i++)
        try_constructor(all[i]);
    for (int i = 0; *argument(i); i++)
        try_constructor(argument(i));
    expect_no_stray(MPI_COMM_WORLD);
    expect_no_stray(half);
    expect_no_stray(halves);
    MPI_Comm_free(&ring);
    MPI_Comm_free(&halves);
    MPI_Group_free(&our_half);
    MPI_Comm_free(&half);
    MPI_Group_free(&everyone);
}

static atomic_bool finished;

static void *keep_polling(void *unused)
{
    int found;
    while (!finished)
        MPI_Iprobe(0, 0, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
    return unused;
}

void beside_a_polling_thread(void (*work)(void))
{
    pthread_t thread;
    /* A new variable could move the environment while the other thread reads it. */
    setenv("EARLY_ARMED", "0", 1);
    if (pthread_create(&thread, NULL, keep_polling, NULL) != 0)
        give_up("cannot start a thread");
    work();
    finished = true;
    pthread_join(thread, NULL);
}
