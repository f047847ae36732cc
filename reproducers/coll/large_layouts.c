/* Large buffers with gaps. They must arrive whole, and take little memory and few calls. */
#include "reproducers/coll/forms.h"

#include <stddef.h>

struct sample {
    double value;
    int index, padding;
};

enum {
    MIB = 1 << 20,
    SAMPLE_BYTES = sizeof(double) + sizeof(int), /* so that no power of two ends between samples */
    MOST_GROWTH = 16 * MIB
};

static MPI_Datatype sample_type(MPI_Aint extent)
{
    MPI_Datatype fields;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offsetof(struct sample, index)},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &fields);
    return resized(fields, extent);
}

static void write_samples(char *data, size_t stride, int first, int count, bool blank)
{
    for (int i = first; i < first + count; i++)
        memcpy(data + (size_t)i * stride,
               &(struct sample){.value = blank ? -1 : i / 3.0, .index = blank ? -1 : i},
               SAMPLE_BYTES);
}

static void expect_samples(const char *data, size_t stride, int first, int count)
{
    int wrong = 0;
    for (int i = first; i < first + count; i++) {
        struct sample sample;
        memcpy(&sample, data + (size_t)i * stride, SAMPLE_BYTES);
        wrong += sample.value != i / 3.0 || sample.index != i;
    }
    EXPECT_EQUAL(wrong, 0);
}

/* The even ranks have padded samples, and the odd ones a single dense element. A persistent
 * broadcast runs twice. */
REPRODUCER(long_mixed_broadcast)
{
    const int count = 20 * MIB / SAMPLE_BYTES;
    size_t stride = world_rank % 2 ? SAMPLE_BYTES : sizeof(struct sample);
    MPI_Datatype type = sample_type((MPI_Aint)stride);
    if (world_rank % 2) {
        MPI_Type_contiguous(count, type, &type);
        MPI_Type_commit(&type);
    }
    char *data = scratch((size_t)count, stride);
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int root = form == NONBLOCKING, status;
        MPI_Request request;
        write_samples(data, stride, 0, count, world_rank != root);
        status = BEGIN(form, &request, Bcast, bcast, data, world_rank % 2 ? 1 : count, type, root,
                       MPI_COMM_WORLD);
        if (form == PERSISTENT) {
            MUST(MPI_Start(&request));
            MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
            write_samples(data, stride, 0, count, world_rank != root);
        }
        MUST(finish_call(form, status, &request));
        expect_samples(data, stride, 0, count);
    }
}

/* Arguments: any of bcast, gather, scatter and allgather, which stock does without scratch memory
 * on two ranks. Each works in place on an array of 96 MiB. */
REPRODUCER(padded_array)
{
    const size_t stride = sizeof(struct sample);
    const int each = 96 * MIB / (int)stride / world_size, all = each * world_size;
    MPI_Datatype type = sample_type((MPI_Aint)stride);
    char *data = scratch((size_t)all, stride);
    void *own = world_rank ? data + (size_t)(world_rank * each) * stride : MPI_IN_PLACE;
    write_samples(data, stride, 0, all, true);
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    long before = peak_bytes();
    if (has_argument("bcast")) {
        write_samples(data, stride, 0, all, world_rank > 0);
        MUST(MPI_Bcast(data, all, type, 0, MPI_COMM_WORLD));
        expect_samples(data, stride, 0, all);
    }
    if (has_argument("scatter")) {
        write_samples(data, stride, 0, all, world_rank > 0);
        MUST(MPI_Scatter(data, each, type, own, each, type, 0, MPI_COMM_WORLD));
        expect_samples(data, stride, world_rank * each, each);
    }
    if (has_argument("gather")) {
        write_samples(data, stride, 0, all, true);
        write_samples(data, stride, world_rank * each, each, false);
        MUST(MPI_Gather(own, each, type, data, each, type, 0, MPI_COMM_WORLD));
        expect_samples(data, stride, 0, world_rank ? 0 : all);
    }
    if (has_argument("allgather")) {
        write_samples(data, stride, 0, all, true);
        write_samples(data, stride, world_rank * each, each, false);
        MUST(MPI_Allgather(MPI_IN_PLACE, 0, type, data, each, type, MPI_COMM_WORLD));
        expect_samples(data, stride, 0, all);
    }
    expect(peak_bytes() - before <= MOST_GROWTH, "the peak of memory rose by %ld MiB",
           (peak_bytes() - before) / MIB);
}

enum {
    NUMBERS = 1 << 20
};

static long additions;

static void add_split_complex(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    const int *term = left;
    int *sum = right;
    additions++;
    for (int i = 0; i < *count; i++) {
        sum[i] += term[i];
        sum[NUMBERS + i] += term[NUMBERS + i];
    }
}

/* All real parts, then all imaginary parts: the elements are the columns of two rows. With
 * "rooted" it is a reduce, and otherwise an allreduce. */
REPRODUCER(reduce_split_complex)
{
    MPI_Op add;
    MPI_Op_create(add_split_complex, 1, &add);
    MPI_Datatype number = column_type(2, NUMBERS);
    int *terms = ints_from(world_rank, 2 * NUMBERS), *sums = ints_from(0, 2 * NUMBERS), wrong = 0;
    bool rooted = has_argument("rooted");
    if (rooted)
        MUST(MPI_Reduce(terms, sums, NUMBERS, number, add, 0, MPI_COMM_WORLD));
    else
        MUST(MPI_Allreduce(terms, sums, NUMBERS, number, add, MPI_COMM_WORLD));
    for (int i = 0; i < 2 * NUMBERS && (!rooted || world_rank == 0); i++)
        wrong += sums[i] != world_size * i + world_size * (world_size - 1) / 2;
    EXPECT_EQUAL(wrong, 0);
    expect(additions < NUMBERS / 100, "the operation was called %ld times", additions);
}
