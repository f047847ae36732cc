/* SPDX-License-Identifier: BSD-3-Clause */
/* Programs that work on stock, in each of the ways in which a process can start MPI. */
#include "reproducers/harness.h"

static void use_window(MPI_Comm comm, int rank, int size)
{
    MPI_Win win;
    int *cell;
    MUST(MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, comm, &cell, &win));
    MUST(MPI_Win_fence(0, win));
    MUST(MPI_Put(&rank, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, win));
    MUST(MPI_Win_fence(0, win));
    EXPECT_EQUAL(*cell, (rank + size - 1) % size);
    MUST(MPI_Win_free(&win));
}

/* Large and strided, so that ranks which chose different protocols would not get through. */
static void use_collectives(MPI_Comm comm, int rank, int size)
{
    enum {
        COUNT = 40000
    };
    int *data = scratch(COUNT, 2 * sizeof *data), *ranks = scratch((size_t)size, sizeof *ranks);
    MPI_Datatype strided;
    MPI_Type_vector(COUNT, 1, 2, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    for (int i = 0; i < 2 * COUNT && rank == 0; i++)
        data[i] = i;
    MUST(MPI_Bcast(data, 1, strided, 0, comm));
    for (int i = 0; i < 2 * COUNT; i += 2)
        EXPECT_EQUAL(data[i], i);
    MPI_Type_free(&strided);

    MPI_Request request;
    MUST(MPI_Iallgather(&rank, 1, MPI_INT, ranks, 1, MPI_INT, comm, &request));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    for (int i = 0; i < size; i++)
        EXPECT_EQUAL(ranks[i], i);
}

static void work(MPI_Comm parent)
{
    MPI_Comm comm;
    int rank, size, sum, left;
    MUST(MPI_Comm_dup(parent, &comm));
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MUST(MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 0, &left, 1, MPI_INT, MPI_ANY_SOURCE, 0,
                      comm, MPI_STATUS_IGNORE));
    EXPECT_EQUAL(left, (rank + size - 1) % size);
    MUST(MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, comm));
    EXPECT_EQUAL(sum, size * (size - 1) / 2);
    use_collectives(comm, rank, size);
    if (!has_argument("no-window"))
        use_window(comm, rank, size);
    MUST(MPI_Comm_free(&comm));
}

REPRODUCER(healthy)
{
    work(MPI_COMM_WORLD);
}

REPRODUCER(nothing)
{
}

/* MPI_T loads and registers every component before MPI_Init opens any. */
REPRODUCER_STARTED(tools_first, WITHOUT_MPI)
{
    int provided;
    MUST(MPI_T_init_thread(MPI_THREAD_SINGLE, &provided));
    MUST(MPI_Init(NULL, NULL));
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    work(MPI_COMM_WORLD);
    MUST(MPI_T_finalize());
    MUST(MPI_Finalize());
}

#if MPI_VERSION >= 4 || defined(MPI_SESSION_NULL)
/* Argument: how many sessions to run, one after the other. */
REPRODUCER_STARTED(sessions, WITHOUT_MPI)
{
    for (long round = number_argument(0, 1); round > 0; round--) {
        MPI_Session session;
        MPI_Group group;
        MPI_Comm comm;
        char name[32];
        snprintf(name, sizeof name, "round-%ld", round);
        MUST(MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session));
        MUST(MPI_Group_from_session_pset(session, "mpi://WORLD", &group));
        MUST(MPI_Comm_create_from_group(group, name, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm));
        MPI_Comm_rank(comm, &world_rank);
        work(comm);
        MUST(MPI_Comm_free(&comm));
        MUST(MPI_Group_free(&group));
        MUST(MPI_Session_finalize(&session));
    }
}
#endif

static void work_together(MPI_Comm link, bool high)
{
    MPI_Comm both;
    MUST(MPI_Intercomm_merge(link, high, &both));
    work(both);
    work(MPI_COMM_WORLD);
    MUST(MPI_Comm_free(&both));
    MUST(MPI_Comm_disconnect(&link));
}

/* Arguments: "no-window", then an argument for env(1), through which two children start. */
REPRODUCER(spawn)
{
    MPI_Comm link;
    MPI_Comm_get_parent(&link);
    bool child = link != MPI_COMM_NULL;
    char *arguments[] = {(char *)argument(1), command_line[0], "spawn", "no-window", NULL};
    if (!child)
        MUST(MPI_Comm_spawn("env", arguments, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &link,
                            MPI_ERRCODES_IGNORE));
    work_together(link, child);
}

/* Arguments: how many communicators to make with two children, an argument for their env(1),
 * and "no-window". */
REPRODUCER(spawn_and_copy)
{
    MPI_Comm link, copy;
    MPI_Comm_get_parent(&link);
    char *arguments[] = {"-uLD_PRELOAD",
                         (char *)argument(1),
                         command_line[0],
                         "spawn_and_copy",
                         (char *)argument(0),
                         "no-window",
                         NULL};
    if (link == MPI_COMM_NULL)
        MUST(MPI_Comm_spawn("env", arguments, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &link,
                            MPI_ERRCODES_IGNORE));
    for (long copies = number_argument(0, 1); copies > 0; copies--) {
        MUST(MPI_Intercomm_merge(link, 0, &copy));
        work(copy);
        MUST(MPI_Comm_free(&copy));
    }
    MUST(MPI_Comm_disconnect(&link));
}

/* Arguments: "server" or "client", and a file that carries the port's name. */
REPRODUCER(connect)
{
    char port[MPI_MAX_PORT_NAME] = "";
    bool server = has_argument("server");
    MPI_Comm link;
    allow_slow_steps(2);
    if (server && world_rank == 0) {
        MUST(MPI_Open_port(MPI_INFO_NULL, port));
        /* A link appears whole, unlike a file's contents. */
        if (symlink(port, argument(1)) != 0)
            give_up("cannot create %s", argument(1));
    }
    while (!server && world_rank == 0 && readlink(argument(1), port, sizeof port - 1) < 0)
        usleep(20000);
    MUST((server ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                                                       &link));
    work_together(link, server);
}
