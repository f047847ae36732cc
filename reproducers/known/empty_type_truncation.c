/* SPDX-License-Identifier: BSD-3-Clause */
/* A long message into no buffer is an error of class MPI_ERR_TRUNCATE, whichever datatype describes
 * the buffer. For 0 items of an empty datatype, ob1's prepare_recv_req_converter does nothing, and
 * the request unpacks with what is left of its last convertor. */
#include "reproducers/known/lib/workaround.h"

enum {
    LONG_MESSAGE = 300000
};

static int transfer(int count, MPI_Datatype type)
{
    static char memory[LONG_MESSAGE];
    MPI_Request request;
    if (world_rank == 0)
        return MPI_Send(memory, LONG_MESSAGE, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    MUST(MPI_Irecv(memory, count, type, 0, 0, MPI_COMM_WORLD, &request));
    return MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static bool reports_truncation(MPI_Datatype type)
{
    MUST(transfer(LONG_MESSAGE, MPI_BYTE));
    return is_truncation(transfer(0, type)) || world_rank == 0;
}

REPRODUCER(empty_type_truncation)
{
    if (world_size != 2)
        give_up("empty_type_truncation needs 2 ranks");
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    expect_workaround(reports_truncation(MPI_BYTE));
    reach_defect();
    expect(reports_truncation(contiguous_ints(0)), "the message was cut in silence");
}
