/* Rules of collectives on intercommunicators. */
#include "reproducers/coll/forms.h"

/* Writes one number after the other, so it does not commute. */
static void join_digits(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++) {
        int *joined = (int *)right + i, scale = 1;
        while (scale <= *joined)
            scale *= 10;
        *joined += ((int *)left)[i] * scale;
    }
}

/* Operands are combined in ascending order of rank. */
REPRODUCER(inter_reduce_order)
{
    MPI_Comm inter = split_intercomm(1);
    MPI_Op op;
    MPI_Op_create(join_digits, 0, &op);
    int digit = world_rank ? world_rank : 9, ascending = 0;
    for (int rank = 1; rank < world_size; rank++)
        ascending = 10 * ascending + rank;
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int at_root = 0, everywhere = 0;
        COLLECTIVE(form, Reduce, reduce, &digit, &at_root, 1, MPI_INT, op, first_as_root(1), inter);
        COLLECTIVE(form, Allreduce, allreduce, &digit, &everywhere, 1, MPI_INT, op, inter);
        EXPECT_EQUAL(at_root, world_rank ? 0 : ascending);
        EXPECT_EQUAL(everywhere, world_rank ? 9 : ascending);
    }
}

/* The same within one group, whichever algorithm a parameter asks for. */
REPRODUCER(forced_reduce_order)
{
    MPI_Op op;
    MPI_Op_create(join_digits, 0, &op);
    int *digits = ints_from(0, world_size), *ones = ints_from(0, world_size), ascending = 0;
    int *results = ints_from(0, world_size), last = world_size - 1;
    for (int rank = 0; rank < world_size; rank++) {
        digits[rank] = world_rank + 1;
        ones[rank] = 1;
        ascending = 10 * ascending + rank + 1;
    }
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int at_root = 0, share = 0;
        COLLECTIVE(form, Reduce, reduce, digits, &at_root, 1, MPI_INT, op, last, MPI_COMM_WORLD);
        EXPECT_EQUAL(at_root, world_rank == last ? ascending : 0);
        COLLECTIVE(form, Allreduce, allreduce, digits, results, world_size, MPI_INT, op,
                   MPI_COMM_WORLD);
        EXPECT_EQUAL(results[world_rank], ascending);
        COLLECTIVE(form, Reduce_scatter, reduce_scatter, digits, &share, ones, MPI_INT, op,
                   MPI_COMM_WORLD);
        EXPECT_EQUAL(share, ascending);
    }
}

static bool ends_within(MPI_Request *request, double seconds)
{
    int ended = 0;
    for (double limit = MPI_Wtime() + seconds; !ended && MPI_Wtime() < limit;)
        MUST(MPI_Test(request, &ended, MPI_STATUS_IGNORE));
    return ended;
}

/* A barrier ends only after the whole other group has entered. World rank 1 stays out until the
 * last rank, of the other group, has polled for a while. */
REPRODUCER(inter_ibarrier)
{
    need_ranks(4);
    MPI_Comm inter = split_intercomm(2);
    int last = world_size - 1;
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

REPRODUCER(inter_split_type)
{
    MPI_Comm inter = split_intercomm(2), near;
    int peers, near_peers;
    MUST(MPI_Comm_split_type(inter, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &near));
    MPI_Comm_remote_size(inter, &peers);
    MPI_Comm_remote_size(near, &near_peers);
    EXPECT_EQUAL(near_peers, peers);
}

/* The groups divide the vector differently, and free the communicator before they wait. */
static void scatter_sums(enum form form, int total)
{
    MPI_Comm inter = split_intercomm(2);
    int rank, size, peers;
    MPI_Comm_rank(inter, &rank);
    MPI_Comm_size(inter, &size);
    MPI_Comm_remote_size(inter, &peers);
    int *counts = ints_from(1, size), first = rank * (rank + 1) / 2;
    counts[size - 1] = total - size * (size - 1) / 2;
    int *share = scratch((size_t)counts[rank], sizeof *share);
    MPI_Request request;
    int status = BEGIN(form, &request, Reduce_scatter, reduce_scatter, ints_from(0, total), share,
                       counts, MPI_INT, MPI_SUM, inter);
    MPI_Comm_free(&inter);
    MUST(finish_call(form, status, &request));
    for (int i = 0; i < counts[rank]; i++)
        EXPECT_EQUAL(share[i], peers * (first + i));
}

REPRODUCER(inter_reduce_scatter)
{
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        scatter_sums(form, 100);
        scatter_sums(form, 100003);
    }
}

/* However many collectives there have been, a user's wildcard receive takes none of their
 * messages. There are enough of them to go through 2^19 tags, four at a time. */
REPRODUCER(many_inter_broadcasts)
{
    enum {
        CALLS = 135000,
        CALLS_AHEAD = 200
    };
    need_ranks(2);
    MPI_Comm inter = split_intercomm(1);
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    int last_word = 0, ended = 0;
    if (world_rank == 1)
        MUST(MPI_Irecv(&last_word, 1, MPI_INT, 0, MPI_ANY_TAG, inter, &requests[1]));
    for (int call = 1; call <= CALLS; call++) {
        int value = world_rank ? 0 : call;
        MUST(MPI_Ibcast(&value, 1, MPI_INT, first_as_root(1), inter, &requests[0]));
        MUST(MPI_Waitany(2, requests, &ended, MPI_STATUS_IGNORE));
        expect(ended == 0 && value == call, "the wildcard receive took broadcast %d", last_word);
        if (call % CALLS_AHEAD == 0)
            MUST(MPI_Barrier(MPI_COMM_WORLD));
    }
    if (world_rank == 0)
        MUST(MPI_Send(&last_word, 1, MPI_INT, 0, 0, inter));
    MUST(MPI_Wait(&requests[1], MPI_STATUS_IGNORE));
}
