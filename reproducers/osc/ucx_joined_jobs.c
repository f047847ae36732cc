/* SPDX-License-Identifier: BSD-3-Clause */
/* A window may span a job and one that it spawned.
 *
 * Arguments: flavors; "absent" adds a put to a rank that stays outside MPI. */
#include "reproducers/osc/lib/exchange.h"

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

/* A parent's windows, before and after, must not suffer either. */
REPRODUCER(ucx_joined_jobs)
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
    reach_defect();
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
