/* SPDX-License-Identifier: BSD-3-Clause */
/* A barrier ends only after the whole other group has entered. World rank 1 stays out until the
 * last rank, of the other group, has polled for a while. */
#include "reproducers/coll/lib/forms.h"

static bool ends_within(MPI_Request *request, double seconds)
{
    int ended = 0;
    for (double limit = MPI_Wtime() + seconds; !ended && MPI_Wtime() < limit;)
        MUST(MPI_Test(request, &ended, MPI_STATUS_IGNORE));
    return ended;
}

REPRODUCER(inter_ibarrier_early)
{
    need_ranks(4);
    MPI_Comm inter = split_intercomm(2);
    int last = world_size - 1;
    reach_defect();
    for (enum form form = NONBLOCKING; form < FORM_COUNT; form++) {
        MPI_Request request;
        MPI_Barrier(MPI_COMM_WORLD);
        if (form == PERSISTENT)
            MUST(INIT(Barrier)(inter, MPI_INFO_NULL, &request));
        if (world_rank == 1)
            MPI_Recv(NULL, 0, MPI_INT, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MUST(form == PERSISTENT ? MPI_Start(&request) : MPI_Ibarrier(inter, &request));
        if (world_rank == last) {
            expect(!ends_within(&request, 0.25), "the barrier ended without world rank 1");
            MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
        }
        MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
        if (form == PERSISTENT)
            MPI_Request_free(&request);
    }
}
