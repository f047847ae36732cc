/* A communicator may be used as soon as its constructor returns in the calling process. Its
 * messages keep their order, and never appear on another communicator. Releases break this only
 * under the injector. Each constructor runs twice, so that context ids are reused.
 *
 * Arguments: the constructors to try, or none for all. */
#include "reproducers/pml/pattern.h"

#include <pthread.h>
#include <stdatomic.h>

/* Eager and rendezvous messages in turn, on every btl. */
static const int lengths[] = {1, 50000, 0, 700, 50000, 3};

enum {
    MESSAGES = sizeof lengths / sizeof *lengths,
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

static void exchange(MPI_Comm comm, const char *name, int round)
{
    int rank, peers = peer_count(comm);
    MPI_Comm_rank(comm, &rank);
    int *out = malloc(sizeof *out * (MESSAGES + 1) * LONGEST),
        *in = out + (size_t)MESSAGES * LONGEST;
    MPI_Request *sends = scratch((size_t)peers * MESSAGES, sizeof *sends);
    for (int i = 0; i < MESSAGES; i++) {
        int *data =
            fill_pattern(out + (size_t)i * LONGEST, lengths[i], 100 * round + 10 * rank + i);
        for (int peer = 0; peer < peers; peer++)
            MPI_Isend(data, lengths[i], MPI_INT, peer, i, comm, &sends[i * peers + peer]);
    }
    for (int i = 0; i < MESSAGES; i++) {
        for (int peer = 0; peer < peers; peer++) {
            MPI_Status status;
            MUST(MPI_Recv(in, LONGEST, MPI_INT, peer, MPI_ANY_TAG, comm, &status));
            EXPECT_EQUAL(status.MPI_TAG, i);
            expect_pattern(in, lengths[i], 100 * round + 10 * peer + i, name);
        }
    }
    MUST(MPI_Waitall(peers * MESSAGES, sends, MPI_STATUSES_IGNORE));
    free(out);
}

static void try_constructor(const char *name)
{
    for (int round = 0; round < 2; round++) {
        MPI_Comm comm;
        setenv("EARLY_ARMED", "1", 1);
        MUST(construct(name, &comm));
        setenv("EARLY_ARMED", "0", 1);
        exchange(comm, name, round);
        (strcmp(name, "connect") == 0 ? MPI_Comm_disconnect : MPI_Comm_free)(&comm);
    }
}

static void expect_no_stray(MPI_Comm parent)
{
    int stray;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, parent, &stray, MPI_STATUS_IGNORE);
    expect(!stray, "a message appeared on a parent communicator");
}

static void try_constructors(void)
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

REPRODUCER(first_messages)
{
    try_constructors();
}

/* The children start under the injector too, so that they send before their parents are ready. */
REPRODUCER(first_messages_spawned)
{
    MPI_Comm other;
    MPI_Comm_get_parent(&other);
    if (other == MPI_COMM_NULL) {
        char preload[4096];
        const char *injector = getenv("LD_PRELOAD");
        snprintf(preload, sizeof preload, "LD_PRELOAD=%s", injector ? injector : "");
        char *arguments[] = {preload,         "EARLY_ARMED=1", "EARLY_RANK=none",
                             command_line[0], command_line[1], NULL};
        setenv("EARLY_ARMED", "1", 1);
        MUST(MPI_Comm_spawn("env", arguments, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other,
                            MPI_ERRCODES_IGNORE));
    }
    setenv("EARLY_ARMED", "0", 1);
    exchange(other, "spawn", 0);
    MUST(MPI_Comm_disconnect(&other));
}

static MPI_Comm copy_of_world(void)
{
    MPI_Comm comm;
#if OMPI_MAJOR_VERSION >= 5
    if (has_argument("from_group")) {
        MPI_Comm_group(MPI_COMM_WORLD, &everyone);
        MUST(MPI_Comm_create_from_group(everyone, "copy", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
        MPI_Group_free(&everyone);
        return comm;
    }
#endif
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    return comm;
}

/* Not a valid program: rank 0 sends messages that the last rank never receives. They must neither
 * pile up nor appear on the next communicator, which has the same context id.
 *
 * Argument: "from_group" makes the first communicator with MPI_Comm_create_from_group. */
REPRODUCER(abandoned_messages)
{
    MPI_Comm comm = copy_of_world();
    if (world_rank != 0)
        MPI_Comm_free(&comm);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; world_rank == 0 && i < 200; i++)
        MUST(MPI_Send(&i, 1, MPI_INT, world_size - 1, MESSAGES, comm));
    if (world_rank == 0)
        MPI_Comm_free(&comm);
    for (int i = 0; i < 10; i++)
        MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    exchange(comm, "the next communicator", 0);
    MPI_Comm_free(&comm);
}

static atomic_bool finished;

static void *keep_polling(void *unused)
{
    int found;
    while (!finished)
        MPI_Iprobe(0, 0, MPI_COMM_SELF, &found, MPI_STATUS_IGNORE);
    return unused;
}

static void beside_a_polling_thread(void (*work)(void))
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

REPRODUCER_STARTED(first_messages_polled, WITH_THREADS)
{
    beside_a_polling_thread(try_constructors);
}

#if OMPI_MAJOR_VERSION >= 5

static void try_from_groups(MPI_Group group, int round)
{
    char tag[32];
    MPI_Comm comm;
    snprintf(tag, sizeof tag, "round %d", round);
    MUST(MPI_Comm_create_from_group(group, tag, MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
    exchange(comm, "from_group", round);
    MPI_Comm_free(&comm);
    if (!has_argument("inter"))
        return;
    MPI_Group sides[2];
    MPI_Group_incl(group, 1, (int[]){0}, &sides[0]);
    MPI_Group_excl(group, 1, (int[]){0}, &sides[1]);
    MUST(MPI_Intercomm_create_from_groups(sides[world_rank != 0], 0, sides[world_rank == 0], 0, tag,
                                          MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
    exchange(comm, "from_groups", round);
    MPI_Comm_free(&comm);
    MPI_Group_free(&sides[0]);
    MPI_Group_free(&sides[1]);
}

static void make_from_groups(void)
{
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    setenv("EARLY_ARMED", "1", 1);
    for (int round = 0; round < number_argument(0, 100); round++)
        try_from_groups(everyone, round);
    MPI_Group_free(&everyone);
}

/* Each session starts and ends the whole library. */
REPRODUCER_STARTED(from_group_in_sessions, WITHOUT_MPI)
{
    setenv("EARLY_ARMED", "1", 1);
    for (int round = 0; round < 3; round++) {
        MPI_Session session;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
        MPI_Group_from_session_pset(session, "mpi://WORLD", &everyone);
        MPI_Group_rank(everyone, &world_rank);
        try_from_groups(everyone, round);
        MPI_Group_free(&everyone);
        alarm(0);
        MPI_Session_finalize(&session);
    }
}

#else

static void make_from_groups(void)
{
    give_up("this MPI lacks MPI_Comm_create_from_group");
}

#endif

/* Here the constructor's own messages come early, and need no injector to do so.
 *
 * Arguments: rounds; "inter" adds MPI_Intercomm_create_from_groups. */
REPRODUCER_STARTED(from_group_polled, WITH_THREADS)
{
    beside_a_polling_thread(make_from_groups);
}
