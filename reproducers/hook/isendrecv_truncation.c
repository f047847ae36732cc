/* SPDX-License-Identifier: BSD-3-Clause */
/* A message that is longer than its buffer is an error of class MPI_ERR_TRUNCATE, which goes to the
 * handler of the call's communicator. Any other handler here ends the job. */
#include "reproducers/hook/lib/completions.h"
#include "reproducers/hook/lib/mpi_4.h"

/* Rank 0 sends `count` ints and gets one, and rank 1 has room for one. */
static void exchange(enum completion way, bool replaces, int count, MPI_Status *status)
{
    int out[2] = {0}, in[2], peer = !world_rank, own = world_rank == 0 ? count : 1;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm comm;
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    MUST(replaces
             ? MPI_Isendrecv_replace(out, own, MPI_INT, peer, 0, peer, 0, comm, &request)
             : MPI_Isendrecv(out, own, MPI_INT, peer, 0, in, 1, MPI_INT, peer, 0, comm, &request));
    if (status == MPI_STATUS_IGNORE)
        await_end(request);
    if (way == BY_WAIT)
        MUST(MPI_Comm_free(&comm));
    int class = complete_by(way, &request, status);
    expect(own < count ? shows_truncation(class, status) : class == MPI_SUCCESS,
           "%s gave the class %d for %d items", completion_name(way), class, count);
    if (way != BY_WAIT)
        MUST(MPI_Comm_free(&comm));
}

REPRODUCER(isendrecv_truncation)
{
    MPI_Status status;
    if (world_size != 2)
        give_up("isendrecv_truncation needs 2 ranks");
    reach_defect();
    for (enum completion way = 0; way < COMPLETION_COUNT; way++)
        for (int replaces = 0; replaces < 2; replaces++) {
            exchange(way, replaces, 2, MPI_STATUS_IGNORE);
            exchange(way, replaces, 2, &status);
            exchange(way, replaces, 1, &status);
        }
}
