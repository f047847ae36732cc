/* SPDX-License-Identifier: BSD-3-Clause */
/* Random partitioned transfers.
 *
 *   mpirun -n RANKS job-partitions partition_draws SEED COUNT [FIRST]
 *
 * A draw is a few transfers on one communicator, and follows from the seed and its number alone.
 * Rank 0 prints each number as it begins, so the last one names a draw that hangs or crashes. */
#include "reproducers/hook/lib/completions.h"
#include "reproducers/hook/lib/mpi_4.h"

#include <pthread.h>
#include <stdint.h>

enum {
    MOST_TRANSFERS = 4,
    MOST_PARTITIONS = 6,
    MOST_WIDTH = 3,
    MOST_SCALE = 300,
    MOST_INTS = MOST_PARTITIONS * MOST_WIDTH * MOST_PARTITIONS * MOST_WIDTH * MOST_SCALE,
    MOST_ROUNDS = 3,
    THREADS = 3,
    UNTOUCHED = -1
};

enum layout {
    DENSE,
    SHIFTED,
    SPACED,
    REVERSED,
    LAYOUT_COUNT
};
enum comm_kind {
    WORLD,
    DUPLICATE,
    BACKWARDS,
    INTER,
    COMM_KIND_COUNT
};

/* One end of a transfer. An item of its datatype has `width` ints. */
struct side {
    int rank, partitions, width;
    enum layout layout;
    enum completion completion;
    bool frees_early; /* if it is never started */
    int *buffer;
    MPI_Request request;
};

struct transfer {
    struct side send, receive;
    int tag, ints, rounds, seed;
    bool with_nobody, has_threads, polls, has_wildcards;
};

struct draw {
    enum comm_kind kind;
    MPI_Comm comm;
    bool frees_comm_early, starts_all;
    int count;
    struct transfer transfers[MOST_TRANSFERS];
};

/* The first is alike on all ranks, and the second is this rank's own. */
static uint64_t shared, own;

static long this_draw;

static void expect_in_draw(int got, int wanted, const char *what)
{
    expect(got == wanted, "draw %ld: %s is %d, not %d", this_draw, what, got, wanted);
}
#define EXPECT_IN_DRAW(got, wanted) expect_in_draw(got, wanted, #got)

static int below(uint64_t *state, int limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)limit);
}

static void shuffle(int *order, int count)
{
    for (int i = 0; i < count; i++) {
        int place = below(&own, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
}

static struct side draw_side(int rank)
{
    struct side side = {.rank = rank, .request = MPI_REQUEST_NULL};
    side.partitions = 1 + below(&shared, MOST_PARTITIONS);
    side.width = 1 + below(&shared, MOST_WIDTH);
    side.layout = (enum layout)below(&shared, LAYOUT_COUNT);
    side.completion = (enum completion)below(&shared, COMPLETION_COUNT);
    side.frees_early = below(&shared, 2);
    return side;
}

/* The groups of the intercommunicator are rank 0, and the others. */
static struct transfer draw_transfer(const struct draw *draw)
{
    static const int scales[] = {0, 1, 1, 1, 1, 5, 5, MOST_SCALE}, tags[] = {0, 0, 7, 32767};
    int from = below(&shared, world_size), to = below(&shared, world_size);
    if (draw->kind == INTER)
        to = from == 0 ? 1 + to % (world_size - 1) : 0;
    struct transfer transfer = {.send = draw_side(from)};
    transfer.receive = draw_side(to);
    int sent = transfer.send.partitions * transfer.send.width;
    int received = transfer.receive.partitions * transfer.receive.width;
    for (transfer.ints = sent; transfer.ints % received;)
        transfer.ints += sent;
    transfer.ints *= scales[below(&shared, 8)];
    transfer.tag = tags[below(&shared, 4)];
    transfer.rounds = below(&shared, MOST_ROUNDS + 1);
    transfer.seed = below(&shared, 1000);
    transfer.with_nobody = below(&shared, 12) == 0;
    transfer.has_threads = below(&shared, 6) == 0;
    transfer.polls = below(&shared, 2);
    transfer.has_wildcards =
        below(&shared, 3) == 0 && draw->count == 1 && transfer.rounds && !transfer.with_nobody;
    return transfer;
}

static int rank_in(const struct draw *draw, int rank)
{
    if (draw->kind == INTER)
        return rank == 0 ? 0 : rank - 1;
    return draw->kind == BACKWARDS ? world_size - 1 - rank : rank;
}

static MPI_Comm make_comm(enum comm_kind kind)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    if (kind == DUPLICATE)
        MUST(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
    if (kind == BACKWARDS)
        MUST(MPI_Comm_split(MPI_COMM_WORLD, 0, -world_rank, &comm));
    return kind == INTER ? split_intercomm(1) : comm;
}

/* Where in the buffer the int with this number lies. */
static int place_of(const struct side *side, int number)
{
    if (side->layout == REVERSED)
        return number - number % side->width + side->width - 1 - number % side->width;
    return side->layout == SPACED ? 2 * number : number + (side->layout == SHIFTED);
}

static MPI_Datatype make_type(const struct side *side)
{
    int places[MOST_WIDTH], span = side->width * (side->layout == SPACED ? 2 : 1);
    MPI_Datatype item, type;
    for (int i = 0; i < side->width; i++)
        places[i] = place_of(side, i);
    MPI_Type_create_indexed_block(side->width, 1, places, MPI_INT, &item);
    MPI_Type_create_resized(item, side->layout == SHIFTED ? sizeof(int) : 0,
                            span * (MPI_Aint)sizeof(int), &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&item);
    return type;
}

static size_t buffer_size(const struct transfer *transfer)
{
    return (2 * (size_t)transfer->ints + 1) * sizeof(int);
}

static void make_request(const struct draw *draw, struct transfer *transfer, struct side *side)
{
    bool sends = side == &transfer->send, is_open = !sends && transfer->has_wildcards;
    int peer = rank_in(draw, sends ? transfer->receive.rank : transfer->send.rank);
    int count = transfer->ints / side->partitions / side->width;
    if (side->rank != world_rank)
        return;
    if (transfer->with_nobody)
        peer = MPI_PROC_NULL;
    MPI_Datatype type = make_type(side);
    MUST(sends ? MPI_Psend_init(side->buffer, side->partitions, count, type, peer, transfer->tag,
                                draw->comm, MPI_INFO_NULL, &side->request)
               : MPI_Precv_init(side->buffer, side->partitions, count, type,
                                is_open ? MPI_ANY_SOURCE : peer,
                                is_open ? MPI_ANY_TAG : transfer->tag, draw->comm, MPI_INFO_NULL,
                                &side->request));
    MPI_Type_free(&type);
    if (transfer->rounds == 0 && side->frees_early)
        MUST(MPI_Request_free(&side->request));
}

static int value_of(const struct transfer *transfer, int round, int number)
{
    return (transfer->seed * MOST_ROUNDS + round) * 100003 + number;
}

struct share {
    struct transfer *transfer;
    int round, count;
    int *partitions;
};

/* A partition gets its data just before it is marked. */
static void *fill_and_mark(void *context)
{
    const struct share *share = context;
    const struct side *send = &share->transfer->send;
    int each = share->transfer->ints / send->partitions;
    bool as_list = (share->transfer->seed + share->round) % 3 == 0;
    for (int i = 0; i < share->count; i++) {
        int partition = share->partitions[i];
        for (int number = partition * each; number < (partition + 1) * each; number++)
            send->buffer[place_of(send, number)] = value_of(share->transfer, share->round, number);
        if (!as_list)
            MUST(MPI_Pready(partition, send->request));
    }
    if (as_list)
        MUST(MPI_Pready_list(share->count, share->partitions, send->request));
    return NULL;
}

static void mark_all(struct transfer *transfer, int round)
{
    int order[MOST_PARTITIONS] = {0}, count = transfer->send.partitions, level;
    struct share shares[THREADS];
    pthread_t threads[THREADS];
    shuffle(order, count);
    MPI_Query_thread(&level);
    if (!transfer->has_threads || level != MPI_THREAD_MULTIPLE) {
        fill_and_mark(&(struct share){transfer, round, count, order});
        return;
    }
    for (int i = 0; i < THREADS; i++) {
        int first = i * count / THREADS, end = (i + 1) * count / THREADS;
        shares[i] = (struct share){transfer, round, end - first, order + first};
        if (pthread_create(&threads[i], NULL, fill_and_mark, &shares[i]) != 0)
            give_up("cannot start a thread");
    }
    /* This thread makes progress meanwhile. */
    for (int i = 0, has_ended; i < 20; i++)
        MPI_Request_get_status(transfer->send.request, &has_ended, MPI_STATUS_IGNORE);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void expect_partition(const struct transfer *transfer, int round, int partition)
{
    const struct side *receive = &transfer->receive;
    int each = transfer->with_nobody ? 0 : transfer->ints / receive->partitions, wrong = 0;
    for (int number = partition * each; number < (partition + 1) * each; number++)
        wrong += receive->buffer[place_of(receive, number)] != value_of(transfer, round, number);
    expect(!wrong, "draw %ld: in round %d, partition %d has %d wrong ints", this_draw, round,
           partition, wrong);
}

static void finish_receive(const struct draw *draw, struct transfer *transfer, int round)
{
    struct side *receive = &transfer->receive;
    int order[MOST_PARTITIONS] = {0}, ints = transfer->with_nobody ? 0 : transfer->ints, count;
    MPI_Status status;
    shuffle(order, receive->partitions);
    for (int i = 0; transfer->polls && i < receive->partitions; i++) {
        for (int arrived = false; !arrived;)
            MPI_Parrived(receive->request, order[i], &arrived);
        expect_partition(transfer, round, order[i]);
    }
    EXPECT_IN_DRAW(complete_by(receive->completion, &receive->request, &status), MPI_SUCCESS);
    for (int partition = 0; partition < receive->partitions; partition++)
        expect_partition(transfer, round, partition);
    int changed = 0;
    for (size_t i = 0; i < buffer_size(transfer) / sizeof(int); i++)
        changed += receive->buffer[i] != UNTOUCHED;
    EXPECT_IN_DRAW(changed, ints);
    MPI_Get_count(&status, MPI_INT, &count);
    EXPECT_IN_DRAW(count, ints);
    EXPECT_IN_DRAW(status.MPI_SOURCE,
                   transfer->with_nobody ? MPI_PROC_NULL : rank_in(draw, transfer->send.rank));
    EXPECT_IN_DRAW(status.MPI_TAG, transfer->with_nobody ? MPI_ANY_TAG : transfer->tag);
}

static bool takes_part(const struct transfer *transfer, const struct side *side, int round)
{
    return side->rank == world_rank && round < transfer->rounds;
}

static void start_requests(struct draw *draw, int round)
{
    MPI_Request requests[2 * MOST_TRANSFERS];
    int order[2 * MOST_TRANSFERS] = {0}, count = 0;
    shuffle(order, 2 * draw->count);
    for (int i = 0; i < 2 * draw->count; i++) {
        struct transfer *transfer = &draw->transfers[order[i] / 2];
        struct side *side = order[i] % 2 ? &transfer->send : &transfer->receive;
        if (takes_part(transfer, side, round)) {
            memset(side->buffer, UNTOUCHED, buffer_size(transfer));
            requests[count++] = side->request;
        }
    }
    if (draw->starts_all)
        MUST(MPI_Startall(count, requests));
    for (int i = 0; i < count && !draw->starts_all; i++)
        MUST(MPI_Start(&requests[i]));
}

static void run_round(struct draw *draw, int round)
{
    int order[MOST_TRANSFERS] = {0};
    start_requests(draw, round);
    shuffle(order, draw->count);
    for (int i = 0; i < draw->count; i++) {
        struct transfer *transfer = &draw->transfers[order[i]];
        if (takes_part(transfer, &transfer->send, round))
            mark_all(transfer, round);
    }
    shuffle(order, draw->count);
    for (int i = 0; i < draw->count; i++) {
        struct transfer *transfer = &draw->transfers[order[i]];
        struct side *send = &transfer->send;
        if (takes_part(transfer, send, round))
            EXPECT_IN_DRAW(complete_by(send->completion, &send->request, MPI_STATUS_IGNORE),
                           MPI_SUCCESS);
        if (takes_part(transfer, &transfer->receive, round))
            finish_receive(draw, transfer, round);
    }
}

/* It has the first transfer's ranks and tag, and its receive has been open to anything. */
static void pass_ordinary_message(const struct draw *draw, MPI_Request *pending, const int *in)
{
    const struct transfer *first = &draw->transfers[0];
    if (world_rank == first->send.rank)
        MUST(MPI_Send(&first->seed, 1, MPI_INT, rank_in(draw, first->receive.rank), first->tag,
                      draw->comm));
    MUST(MPI_Wait(pending, MPI_STATUS_IGNORE));
    if (world_rank == first->receive.rank)
        EXPECT_IN_DRAW(*in, first->seed);
}

static void free_side(struct side *side)
{
    if (side->request != MPI_REQUEST_NULL)
        MUST(MPI_Request_free(&side->request));
}

static void run_draw(void)
{
    static int buffers[MOST_TRANSFERS][2][2 * MOST_INTS + 1];
    struct draw draw = {.kind = (enum comm_kind)below(&shared, COMM_KIND_COUNT)};
    MPI_Request pending = MPI_REQUEST_NULL;
    int in = UNTOUCHED;
    draw.frees_comm_early = below(&shared, 2) && draw.kind != WORLD;
    draw.starts_all = below(&shared, 2);
    draw.count = 1 + below(&shared, MOST_TRANSFERS);
    for (int i = 0; i < MOST_TRANSFERS; i++) {
        draw.transfers[i] = draw_transfer(&draw);
        draw.transfers[i].send.buffer = buffers[i][0];
        draw.transfers[i].receive.buffer = buffers[i][1];
    }
    draw.comm = make_comm(draw.kind);
    if (!draw.frees_comm_early && world_rank == draw.transfers[0].receive.rank)
        MUST(MPI_Irecv(&in, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, draw.comm, &pending));
    for (int i = 0; i < draw.count; i++) {
        make_request(&draw, &draw.transfers[i], &draw.transfers[i].send);
        make_request(&draw, &draw.transfers[i], &draw.transfers[i].receive);
    }
    if (draw.frees_comm_early)
        MUST(MPI_Comm_free(&draw.comm));
    for (int round = 0; round < MOST_ROUNDS; round++)
        run_round(&draw, round);
    for (int i = 0; i < draw.count; i++) {
        free_side(&draw.transfers[i].send);
        free_side(&draw.transfers[i].receive);
    }
    if (!draw.frees_comm_early)
        pass_ordinary_message(&draw, &pending, &in);
    if (!draw.frees_comm_early && draw.kind != WORLD)
        MUST(MPI_Comm_free(&draw.comm));
}

static void run_draws(void)
{
    long seed = number_argument(0, 1), first = number_argument(2, 0);
    need_ranks(2);
    reach_defect();
    for (this_draw = first; this_draw < first + number_argument(1, 100); this_draw++) {
        if (world_rank == 0)
            printf("DRAW %ld\n", this_draw);
        shared = ((uint64_t)seed << 32 | (uint64_t)this_draw) * 0x9e3779b97f4a7c15U;
        own = ~shared + (uint64_t)world_rank * 0x9e3779b97f4a7c15U;
        run_draw();
        MUST(MPI_Barrier(MPI_COMM_WORLD));
    }
}

REPRODUCER(partition_draws)
{
    run_draws();
}

REPRODUCER_STARTED(partition_draws_with_threads, WITH_THREADS)
{
    run_draws();
}
