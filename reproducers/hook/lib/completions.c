/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/hook/lib/completions.h"

const char *completion_name(enum completion way)
{
    static const char *const names[] = {"MPI_Waitall",  "MPI_Testall", "MPI_Testany",
                                        "MPI_Wait",     "MPI_Test",    "MPI_Waitany",
                                        "MPI_Waitsome", "MPI_Testsome"};
    return names[way];
}

static int try_once(enum completion way, MPI_Request *request, int *done, MPI_Status *status)
{
    int index;
    *done = true;
    switch (way) {
    case BY_WAITALL:
        return MPI_Waitall(1, request, status);
    case BY_TESTALL:
        return MPI_Testall(1, request, done, status);
    case BY_TESTANY:
        return MPI_Testany(1, request, &index, done, status);
    case BY_WAIT:
        return MPI_Wait(request, status);
    case BY_TEST:
        return MPI_Test(request, done, status);
    case BY_WAITANY:
        return MPI_Waitany(1, request, &index, status);
    case BY_WAITSOME:
        return MPI_Waitsome(1, request, done, &index, status);
    default:
        return MPI_Testsome(1, request, done, &index, status);
    }
}

int complete_by(enum completion way, MPI_Request *request, MPI_Status *status)
{
    int done, error, class;
    do
        error = try_once(way, request, &done, status);
    while (!done && error == MPI_SUCCESS);
    if (error == MPI_ERR_IN_STATUS && status != MPI_STATUS_IGNORE)
        error = status->MPI_ERROR;
    MPI_Error_class(error, &class);
    made_progress();
    return class;
}

void await_end(MPI_Request request)
{
    for (int has_ended = false; !has_ended;)
        MPI_Request_get_status(request, &has_ended, MPI_STATUS_IGNORE);
}

static void receive_twice(enum completion way, MPI_Status *status, bool early)
{
    const char *name = completion_name(way);
    MPI_Request request;
    int in;
    MUST(MPI_Recv_init(&in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request));
    MUST(MPI_Start(&request));
    if (early)
        await_end(request);
    expect(shows_truncation(complete_by(way, &request, status), status), "%s lost the error", name);
    expect(request != MPI_REQUEST_NULL, "%s freed the request", name);
    if (request == MPI_REQUEST_NULL)
        MUST(MPI_Recv_init(&in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request));
    expect(complete_by(way, &request, status) == MPI_SUCCESS, "%s repeated the error", name);
    MUST(MPI_Start(&request));
    expect(complete_by(way, &request, status) == MPI_SUCCESS && in == 2,
           "after %s, the request does not work", name);
    MUST(MPI_Request_free(&request));
}

void expect_to_survive_failure(enum completion way, bool with_status, bool early)
{
    static const int out[] = {1, 2};
    MPI_Status status;
    if (world_size != 2)
        give_up("%s needs 2 ranks", command_line[1]);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (world_rank == 1) {
        receive_twice(way, with_status ? &status : MPI_STATUS_IGNORE, early);
        return;
    }
    MUST(MPI_Send(out, 2, MPI_INT, 1, 0, MPI_COMM_WORLD));
    MUST(MPI_Send(out + 1, 1, MPI_INT, 1, 0, MPI_COMM_WORLD));
}
