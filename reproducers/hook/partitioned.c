/* SPDX-License-Identifier: BSD-3-Clause */
/* A partitioned message involves two ranks, takes any datatype, never meets an ordinary receive,
 * and is not held up by requests that were never used. The arguments name what else happens
 * around one message from rank 0 to rank 1. */
#include "reproducers/hook/lib/mpi_4.h"

enum {
    PARTITIONS = 4,
    EACH = 3,
    INTS = PARTITIONS * EACH,
    TAG = 5
};

static int buffer[2 * INTS];

static MPI_Request prepare(int peer, int count, MPI_Datatype type)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MUST(world_rank == 0 ? MPI_Psend_init(buffer, PARTITIONS, count, type, peer, TAG,
                                          MPI_COMM_WORLD, MPI_INFO_NULL, &request)
                         : MPI_Precv_init(buffer, PARTITIONS, count, type, peer, TAG,
                                          MPI_COMM_WORLD, MPI_INFO_NULL, &request));
    return request;
}

static void run(MPI_Request request)
{
    MUST(MPI_Start(&request));
    if (world_rank == 0)
        MUST(MPI_Pready_range(0, PARTITIONS - 1, request));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    MUST(MPI_Request_free(&request));
}

static MPI_Request prepare_message(int stride)
{
    MPI_Datatype type = MPI_INT;
    if (has_argument("mixed-types") && world_rank == 1)
        return prepare(0, 1, contiguous_ints(EACH));
    if (stride > 1) {
        MPI_Type_create_resized(MPI_INT, 0, stride * (MPI_Aint)sizeof(int), &type);
        MPI_Type_commit(&type);
    }
    return prepare(!world_rank, EACH, type);
}

/* Returns whether the receive that was pending got the one int. */
static bool pass_ordinary_message(MPI_Request *pending)
{
    MPI_Status status;
    int count = 1;
    if (world_rank == 0)
        MUST(MPI_Send(&count, 1, MPI_INT, 1, TAG, MPI_COMM_WORLD));
    MUST(MPI_Wait(pending, &status));
    if (world_rank == 1)
        MUST(MPI_Get_count(&status, MPI_INT, &count));
    expect(count == 1, "an ordinary receive got a message that nobody sent");
    MUST(MPI_Bcast(&count, 1, MPI_INT, 1, MPI_COMM_WORLD));
    return count == 1;
}

static void transfer(void)
{
    int stride = has_argument("extent") ? 2 : 1, ordinary[64], arrived = true;
    MPI_Request pending = MPI_REQUEST_NULL;
    for (int i = 0; i < 2 * INTS; i++)
        buffer[i] = world_rank == 0 ? i + 1 : 0;
    if (has_argument("same-tag") && world_rank == 1)
        MUST(MPI_Irecv(ordinary, 64, MPI_INT, 0, TAG, MPI_COMM_WORLD, &pending));
    MPI_Request request = prepare_message(stride);
    if (has_argument("same-tag") && !pass_ordinary_message(&pending))
        return;
    if (has_argument("inactive") && world_rank == 1)
        MUST(MPI_Parrived(request, 0, &arrived));
    expect(arrived, "MPI_Parrived says no for an inactive request");
    run(request);
    for (int i = 0; i < INTS * stride; i += stride)
        EXPECT_EQUAL(buffer[i], i + 1);
}

REPRODUCER(partitioned)
{
    need_ranks(2);
    reach_defect();
    if (has_argument("proc-null") && world_rank < 2)
        run(prepare(MPI_PROC_NULL, EACH, MPI_INT));
    if (has_argument("unstarted") && world_rank == 1) {
        MPI_Request unused = prepare(0, EACH, MPI_INT);
        MUST(MPI_Request_free(&unused));
    }
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    if (world_rank < 2)
        transfer();
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}
