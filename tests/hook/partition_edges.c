/* SPDX-License-Identifier: BSD-3-Clause */
/* What random partitioned transfers do not reach. Rank 0 sends, and rank 1 receives. */
#include "reproducers/hook/lib/completions.h"
#include "reproducers/hook/lib/mpi_4.h"

enum {
    MANY = 70000 /* more than there are tags for, where a tag has 20 bits */
};

static int data[MANY];

static MPI_Request prepare(int *buffer, int partitions, MPI_Comm comm)
{
    MPI_Request request = MPI_REQUEST_NULL;
    for (int i = 0; i < partitions; i++)
        buffer[i] = world_rank == 0 ? (int)(buffer - data) + i : -1;
    MUST(world_rank == 0
             ? MPI_Psend_init(buffer, partitions, 1, MPI_INT, 1, 0, comm, MPI_INFO_NULL, &request)
             : MPI_Precv_init(buffer, partitions, 1, MPI_INT, 0, 0, comm, MPI_INFO_NULL, &request));
    return request;
}

static void begin(MPI_Request *request, int partitions)
{
    MUST(MPI_Start(request));
    if (world_rank == 0)
        MUST(MPI_Pready_range(0, partitions - 1, *request));
}

static void end(MPI_Request *request)
{
    MUST(MPI_Wait(request, MPI_STATUS_IGNORE));
    MUST(MPI_Request_free(request));
}

static void expect_data(int count, const char *what)
{
    int right = 0;
    while (right < count && data[right] == right)
        right++;
    expect(right == count, "%s: int %d is wrong", what, right);
}

/* MPI does not promise the first three, but programs that run on stock may count on them. */
static void send_before_the_receive_starts(MPI_Comm comm)
{
    MPI_Request request = prepare(data, 2, comm);
    if (world_rank == 1)
        MUST(MPI_Barrier(comm));
    begin(&request, 2);
    end(&request);
    if (world_rank == 0)
        MUST(MPI_Barrier(comm));
    expect_data(2, __func__);
}

static void pass_one_partition_at_a_time(MPI_Comm comm)
{
    MPI_Request request = prepare(data, 3, comm);
    MUST(MPI_Start(&request));
    for (int partition = 2; partition >= 0; partition--) {
        int arrived = false;
        if (world_rank == 1)
            MUST(MPI_Parrived(request, partition, &arrived));
        expect(!arrived, "partition %d has arrived before it is ready", partition);
        MUST(MPI_Barrier(comm));
        if (world_rank == 0)
            MUST(MPI_Pready(partition, request));
        while (world_rank == 1 && !arrived)
            MPI_Parrived(request, partition, &arrived);
        MUST(MPI_Barrier(comm));
    }
    end(&request);
    expect_data(3, __func__);
}

static void pass_an_empty_partition(MPI_Comm comm)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MUST(world_rank == 0
             ? MPI_Psend_init(NULL, 2, 0, MPI_INT, 1, 0, comm, MPI_INFO_NULL, &request)
             : MPI_Precv_init(NULL, 2, 0, MPI_INT, 0, 0, comm, MPI_INFO_NULL, &request));
    begin(&request, 1);
    for (int arrived = world_rank == 0; !arrived;)
        MPI_Parrived(request, 0, &arrived);
    MUST(MPI_Barrier(comm));
    if (world_rank == 0)
        MUST(MPI_Pready(1, request));
    end(&request);
}

static void pass_many_or_none(MPI_Comm comm)
{
    MPI_Request many = prepare(data, MANY, comm), none = prepare(data, 0, comm);
    begin(&many, MANY);
    begin(&none, 0);
    end(&many);
    end(&none);
    expect_data(MANY, __func__);
}

/* Only `rank` makes a request that it frees unused. The two after it must not cross. */
static void skip_an_unused_request(MPI_Comm comm, int rank)
{
    if (world_rank == rank) {
        MPI_Request unused = prepare(data, 1, comm);
        MUST(MPI_Request_free(&unused));
    }
    MPI_Request first = prepare(data, 1, comm), second = prepare(data + 1, 1, comm);
    begin(&first, 1);
    begin(&second, 1);
    end(&first);
    end(&second);
    expect_data(2, __func__);
}

/* The second transfer ends after the first, which uses the same path. */
static void free_while_active(MPI_Comm comm)
{
    MPI_Request first = prepare(data, 1, comm), second = prepare(data + 1, 1, comm);
    begin(&first, 1);
    MUST(MPI_Request_free(&first));
    begin(&second, 1);
    end(&second);
    expect_data(2, __func__);
}

/* Only the communicator's own handler returns. */
static void overflow_the_receive(MPI_Comm comm)
{
    MPI_Status status;
    MPI_Request request = prepare(data, 2 - world_rank, comm);
    data[1] = -1;
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    for (enum completion way = 0; way < COMPLETION_COUNT; way++) {
        begin(&request, 2);
        await_end(request);
        EXPECT_EQUAL(complete_by(way, &request, &status), MPI_ERR_TRUNCATE);
    }
    EXPECT_EQUAL(data[1], -1);
    MUST(MPI_Request_free(&request));
}

static int try_send(int partitions, int count, MPI_Datatype type, int peer, int tag)
{
    MPI_Request request;
    return MPI_Psend_init(data, partitions, count, type, peer, tag, MPI_COMM_WORLD, MPI_INFO_NULL,
                          &request);
}

static void pass_bad_arguments(MPI_Comm comm)
{
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    EXPECT_EQUAL(try_send(-1, 1, MPI_INT, 0, 0), MPI_ERR_ARG);
    EXPECT_EQUAL(try_send(1, -1, MPI_INT, 0, 0), MPI_ERR_COUNT);
    EXPECT_EQUAL(try_send(1, 1, MPI_DATATYPE_NULL, 0, 0), MPI_ERR_TYPE);
    EXPECT_EQUAL(try_send(1, 1, MPI_INT, world_size, 0), MPI_ERR_RANK);
    EXPECT_EQUAL(try_send(1, 1, MPI_INT, 0, MPI_ANY_TAG), MPI_ERR_TAG);
    MPI_Request request = prepare(data, 2, comm);
    EXPECT_EQUAL(MPI_Pready(0, request), MPI_ERR_REQUEST);
    begin(&request, 1);
    if (world_rank == 0) {
        EXPECT_EQUAL(MPI_Pready(0, request), MPI_ERR_ARG);
        EXPECT_EQUAL(MPI_Pready(2, request), MPI_ERR_ARG);
        EXPECT_EQUAL(MPI_Pready(-1, request), MPI_ERR_ARG);
        MUST(MPI_Pready(1, request));
    }
    end(&request);
    expect_data(2, __func__);
}

/* Neither may keep MPI from ending. */
static void leave_requests_behind(MPI_Comm comm)
{
    MPI_Request unmatched = prepare(data, 1, comm);
    MUST(MPI_Barrier(comm));
    if (world_rank == 1) {
        unmatched = prepare(data, 1, comm);
        MUST(MPI_Request_free(&unmatched));
    }
    MUST(MPI_Barrier(comm));
}

REPRODUCER(partition_edges)
{
    MPI_Comm comm;
    if (world_size != 2)
        give_up("partition_edges needs 2 ranks");
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    reach_defect();
    send_before_the_receive_starts(comm);
    pass_one_partition_at_a_time(comm);
    pass_an_empty_partition(comm);
    pass_many_or_none(comm);
    skip_an_unused_request(comm, 0);
    skip_an_unused_request(comm, 1);
    free_while_active(comm);
    overflow_the_receive(comm);
    pass_bad_arguments(comm);
    leave_requests_behind(comm);
    MUST(MPI_Comm_free(&comm));
}

#if OMPI_MAJOR_VERSION >= 5
/* Stock needs MPI_COMM_WORLD. */
REPRODUCER_STARTED(partitions_in_a_session, WITHOUT_MPI)
{
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MUST(MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session));
    MUST(MPI_Group_from_session_pset(session, "mpi://WORLD", &group));
    MUST(MPI_Comm_create_from_group(group, "parts", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
    MPI_Comm_rank(comm, &world_rank);
    pass_one_partition_at_a_time(comm);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    MUST(MPI_Session_finalize(&session));
}
#endif
