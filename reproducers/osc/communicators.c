/* A window may be made on any intracommunicator. Arguments: flavors. */
#include "reproducers/osc/windows.h"

static void load_from_each(MPI_Win win, int ranks)
{
    for (int rank = MPI_PROC_NULL; rank < ranks; rank = rank < 0 ? 0 : rank + 1) {
        const int *cells;
        MPI_Aint size;
        int unit;
        MUST(MPI_Win_shared_query(win, rank, &size, &unit, &cells));
        EXPECT_EQUAL(size, (ranks + 1) * sizeof *cells);
        EXPECT_EQUAL(cells[ranks - 1], ranks);
    }
}

/* Every rank puts its number in its own cell on every rank, and adds it to a last one. */
static void exchange_on(MPI_Comm comm)
{
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    const MPI_Aint cell = sizeof(int);
    const int number = rank + 1;
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        struct exposed exposed = expose(comm, flavor, (ranks + 1) * cell, MPI_INFO_NULL);
        MUST(MPI_Win_fence(0, exposed.win));
        for (int to = 0; to < ranks; to++)
            MUST(MPI_Put(&number, 1, MPI_INT, to, exposed.start[to] + rank * cell, 1, MPI_INT,
                         exposed.win));
        MUST(MPI_Win_fence(MPI_MODE_NOSUCCEED, exposed.win));
        for (int to = 0; to < ranks; to++) {
            MUST(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, to, 0, exposed.win));
            MUST(MPI_Accumulate(&number, 1, MPI_INT, to, exposed.start[to] + ranks * cell, 1,
                                MPI_INT, MPI_SUM, exposed.win));
            MUST(MPI_Win_unlock(to, exposed.win));
        }
        MUST(MPI_Barrier(comm));
        const int *cells = exposed.memory;
        for (int from = 0; from < ranks; from++)
            EXPECT_EQUAL(cells[from], from + 1);
        EXPECT_EQUAL(cells[ranks], ranks * (ranks + 1) / 2);
        if (flavor == MPI_WIN_FLAVOR_SHARED)
            load_from_each(exposed.win, ranks);
        withdraw(&exposed);
    }
}

/* A put into fixed memory starts although its target stays outside MPI until it has. */
static void put_to_absent_rank(MPI_Comm comm)
{
    static const char sign[] = "put-started";
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    struct exposed exposed = expose(comm, MPI_WIN_FLAVOR_CREATE, sizeof ranks, MPI_INFO_NULL);
    MUST(MPI_Win_fence(0, exposed.win));
    if (rank == 0) {
        MUST(MPI_Recv(NULL, 0, MPI_INT, ranks - 1, 0, comm, MPI_STATUS_IGNORE));
        MUST(MPI_Put(&ranks, 1, MPI_INT, ranks - 1, 0, 1, MPI_INT, exposed.win));
        leave_sign(sign);
    } else if (rank == ranks - 1) {
        MUST(MPI_Send(NULL, 0, MPI_INT, 0, 0, comm));
        await_sign(sign);
    }
    MUST(MPI_Win_fence(MPI_MODE_NOSUCCEED, exposed.win));
    EXPECT_EQUAL(*(int *)exposed.memory, rank == ranks - 1 ? ranks : 0);
    withdraw(&exposed);
}

REPRODUCER(lone_window)
{
    exchange_on(MPI_COMM_SELF);
}

/* A parent's windows, before and after, must not suffer either. */
REPRODUCER(spawned_window)
{
    MPI_Comm other_job, both;
    MPI_Comm_get_parent(&other_job);
    bool is_child = other_job != MPI_COMM_NULL;
    allow_slow_steps(3);
    if (!is_child) {
        exchange_on(MPI_COMM_WORLD);
        MUST(MPI_Comm_spawn(command_line[0], command_line + 1, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                            &other_job, MPI_ERRCODES_IGNORE));
    }
    MUST(MPI_Intercomm_merge(other_job, is_child, &both));
    exchange_on(both);
    if (has_argument("absent"))
        put_to_absent_rank(both);
    MPI_Comm_free(&both);
    MUST(MPI_Comm_disconnect(&other_job));
    if (!is_child)
        exchange_on(MPI_COMM_WORLD);
    else
        world_rank = -1; /* the parent reports */
}

REPRODUCER_STARTED(session_window, WITHOUT_MPI)
{
#ifdef MPI_SESSION_NULL
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm, part;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    MUST(MPI_Group_from_session_pset(session, "mpi://WORLD", &group));
    MUST(MPI_Comm_create_from_group(group, "window", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
    MPI_Comm_rank(comm, &world_rank);
    exchange_on(comm);
    MUST(MPI_Comm_split(comm, world_rank == 1, -world_rank, &part));
    exchange_on(part);
    MPI_Comm_free(&part);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    MUST(MPI_Session_finalize(&session));
#else
    give_up("this MPI has no sessions");
#endif
}
