/* SPDX-License-Identifier: BSD-3-Clause */
/* A message that is longer than its receive buffer is an error of class MPI_ERR_TRUNCATE, and no
 * memory outside the buffer changes. The sender completes, and later messages are unharmed.
 *
 * Rank 1 receives from rank 0, and from itself. */
#include "reproducers/pml/lib/pattern.h"
#include "reproducers/pml/lib/receive_forms.h"

enum {
    LONGEST = 300000,
    OFFSET = 16,
    UNTOUCHED = -1
};

static int sent[LONGEST], memory[LONGEST + 2 * OFFSET];

struct trial {
    enum receive_form form;
    int length, capacity, sender;
    bool arrives_first;
};

static void check_memory(const struct trial *trial, int class)
{
    int stored = trial->capacity < trial->length ? trial->capacity : trial->length, spilled = 0;
    for (int i = 0; i < trial->length + 2 * OFFSET; i++)
        spilled += (i < OFFSET || i >= OFFSET + stored) && memory[i] != UNTOUCHED;
    expect(!spilled, "%s of %d items into %d, from rank %d, changed %d outside the buffer",
           form_name(trial->form), trial->length, trial->capacity, trial->sender, spilled);
    EXPECT_EQUAL(class, stored < trial->length ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
    expect_pattern(memory + OFFSET, stored, 1, form_name(trial->form));
}

/* Every other trial describes the buffer by a type that has a lower bound. */
static struct receive describe(const struct trial *trial, MPI_Datatype *shifted)
{
    MPI_Type_create_indexed_block(1, trial->capacity, (int[]){OFFSET}, MPI_INT, shifted);
    MPI_Type_commit(shifted);
    struct receive receive = {trial->form, memory + OFFSET, trial->capacity,
                              MPI_INT,     trial->sender,   .comm = MPI_COMM_WORLD};
    if (trial->arrives_first && trial->capacity)
        receive = (struct receive){trial->form, memory,         1,
                                   *shifted,    MPI_ANY_SOURCE, .comm = MPI_COMM_WORLD};
    return receive;
}

static void run_trial(const struct trial *trial)
{
    MPI_Datatype shifted;
    MPI_Request send = MPI_REQUEST_NULL;
    struct receive receive = describe(trial, &shifted);
    bool posts_first = !trial->arrives_first && trial->form < BY_IMRECV;
    memset(memory, UNTOUCHED, sizeof *memory * (size_t)(trial->length + 2 * OFFSET));
    if (world_rank == 1 && posts_first)
        begin_receive(&receive);
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == trial->sender)
        MPI_Isend(sent, trial->length, MPI_INT, 1, 0, MPI_COMM_WORLD, &send);
    if (world_rank == 1) {
        if (trial->arrives_first)
            MPI_Probe(trial->sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (!posts_first)
            begin_receive(&receive);
        check_memory(trial, end_receive(&receive));
    }
    MUST(MPI_Wait(&send, MPI_STATUS_IGNORE));
    MPI_Type_free(&shifted);
}

static int class_of(int error)
{
    int class;
    MPI_Error_class(error, &class);
    return class;
}

/* `count` of `type` cover every `stride`th item of the first `span`. Both ranks receive. */
static void exchange_into(int count, MPI_Datatype type, int span, int stride)
{
    MPI_Request send;
    int spilled = 0, wrong = 0;
    memset(memory, UNTOUCHED, sizeof memory);
    MPI_Isend(sent, LONGEST, MPI_INT, !world_rank, 0, MPI_COMM_WORLD, &send);
    EXPECT_EQUAL(
        class_of(MPI_Recv(memory, count, type, !world_rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)),
        MPI_ERR_TRUNCATE);
    MUST(MPI_Wait(&send, MPI_STATUS_IGNORE));
    for (int i = 0; i < LONGEST; i++) {
        bool inside = i < span && i % stride == 0;
        spilled += !inside && memory[i] != UNTOUCHED;
        wrong += inside && memory[i] != sent[i / stride];
    }
    expect(!spilled && !wrong,
           "a buffer of span %d and stride %d has %d wrong items, and %d changed outside it", span,
           stride, wrong, spilled);
}

static void try_odd_buffers(void)
{
    MPI_Datatype strided, empty = contiguous_ints(0);
    MPI_Type_vector(LONGEST / 4, 1, 2, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    exchange_into(1, strided, LONGEST / 2, 2);
    exchange_into(LONGEST / 2, MPI_INT, LONGEST / 2, 1);
    exchange_into(3, empty, 0, 1);
    MPI_Type_free(&strided);
    MPI_Type_free(&empty);
}

/* This one receives into memory of the library's, so an overflow shows only as a crash. */
static void try_replacing(void)
{
    int count = world_rank == 0 ? LONGEST : LONGEST / 10;
    int error = MPI_Sendrecv_replace(memory, count, MPI_INT, !world_rank, 0, !world_rank, 0,
                                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EXPECT_EQUAL(class_of(error), world_rank == 0 ? MPI_SUCCESS : MPI_ERR_TRUNCATE);
}

REPRODUCER(truncated_receive)
{
    static const int shapes[][2] = {{LONGEST, LONGEST - 1}, {LONGEST, 5},
                                    {LONGEST, LONGEST},     {40000, 0},
                                    {40000, 20000},         {2000, 1000}};
    if (world_size != 2)
        give_up("truncated_receive needs 2 ranks");
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    fill_pattern(sent, LONGEST, 1);
    reach_defect();
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++)
        for (enum receive_form form = 0; form < FORM_COUNT; form++)
            for (int variant = 0; variant < 4; variant++)
                run_trial(&(struct trial){form, shapes[shape][0], shapes[shape][1], variant / 2,
                                          variant % 2});
    try_odd_buffers();
    try_replacing();
}

/* Neither side needs memory in proportion to the message. The argument is its size in MiB. */
REPRODUCER(truncated_peak)
{
    enum {
        ALLOWED_MIB = 16
    };
    int length = (int)number_argument(0, 64) << 18, *buffer = scratch((size_t)length, sizeof(int));
    need_ranks(2);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    fill_pattern(buffer, length, world_rank);
    int behind = buffer[length / 2];
    long before = peak_bytes() >> 20;
    reach_defect();
    if (world_rank == 0)
        MUST(MPI_Send(buffer, length, MPI_INT, 1, 0, MPI_COMM_WORLD));
    if (world_rank == 1) {
        int error = MPI_Recv(buffer, length / 2, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        EXPECT_EQUAL(class_of(error), MPI_ERR_TRUNCATE);
        expect_pattern(buffer, length / 2, 0, "the part that fits");
        EXPECT_EQUAL(buffer[length / 2], behind);
    }
    long growth = (peak_bytes() >> 20) - before;
    expect(growth <= ALLOWED_MIB, "the peak grew by %ld MiB", growth);
}
