/* SPDX-License-Identifier: BSD-3-Clause */
/* A message that is longer than its buffer is an error of class MPI_ERR_TRUNCATE. Stock's
 * ompi_isendrecv_complete_func discards the error of the receive. */
#include "reproducers/known/lib/workaround.h"

REPRODUCER(isendrecv_truncation)
{
#if OMPI_MAJOR_VERSION >= 5
    int out[2] = {0}, in[2], peer = !world_rank;
    MPI_Request send, receive;
    if (world_size != 2)
        give_up("isendrecv_truncation needs 2 ranks");
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MUST(MPI_Irecv(in, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &receive));
    MUST(MPI_Isend(out, 2, MPI_INT, peer, 0, MPI_COMM_WORLD, &send));
    MUST(MPI_Wait(&send, MPI_STATUS_IGNORE));
    expect_workaround(is_truncation(MPI_Wait(&receive, MPI_STATUS_IGNORE)));
    reach_defect();
    MUST(
        MPI_Isendrecv(out, 2, MPI_INT, peer, 0, in, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &receive));
    expect(is_truncation(MPI_Wait(&receive, MPI_STATUS_IGNORE)), "the message was cut in silence");
#else
    give_up("this MPI lacks MPI_Isendrecv");
#endif
}
