/* SPDX-License-Identifier: BSD-3-Clause */
/* A datatype's stride may be any number of bytes, and every byte of a value is data.
 *
 *   complex   a complex member of an array of structures
 *   packed    numbers at a stride that leaves some unaligned, in a message of many fragments
 *   real16    MPI_REAL16 and MPI_COMPLEX32 with gaps */
#include "reproducers/harness.h"

enum {
    BLOCKS = 3,
    UNTOUCHED = 0xee
};

/* Gathers `count` vectors into a plain array, and scatters them again. */
static void there_and_back(MPI_Datatype value, int length, int gap, int count)
{
    int size;
    MUST(MPI_Type_size(value, &size));
    size_t block = (size_t)length * (size_t)size, stride = block + (size_t)gap;
    size_t extent = (BLOCKS - 1) * stride + block, total = (size_t)count * extent;
    MPI_Datatype vector;
    MUST(MPI_Type_create_hvector(BLOCKS, length, (MPI_Aint)stride, value, &vector));
    MPI_Datatype unpadded;
    MUST(MPI_Type_create_resized(vector, 0, (MPI_Aint)extent, &unpadded));
    MUST(MPI_Type_commit(&unpadded));
    unsigned char *spread = scratch(total, 1), *dense = scratch(total, 1);
    unsigned char *again = memset(scratch(total, 1), UNTOUCHED, total);
    for (size_t at = 0; at < total; at++)
        spread[at] = at % extent % stride < block ? (unsigned char)(at % 199) : UNTOUCHED;

    int values = count * BLOCKS * length, peer = (world_rank + 1) % world_size;
    MUST(MPI_Sendrecv(spread, count, unpadded, peer, 0, dense, values, value, MPI_ANY_SOURCE, 0,
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    for (size_t i = 0; i < (size_t)count * BLOCKS; i++)
        expect(
            !memcmp(dense + i * block, spread + i / BLOCKS * extent + i % BLOCKS * stride, block),
            "block %zu of %zu bytes at a stride of %zu was sent wrongly", i, block, stride);
    MUST(MPI_Sendrecv(dense, values, value, peer, 1, again, count, unpadded, MPI_ANY_SOURCE, 1,
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    expect(!memcmp(again, spread, total),
           "blocks of %zu bytes at a stride of %zu were received wrongly", block, stride);
    MUST(MPI_Type_free(&unpadded));
    MUST(MPI_Type_free(&vector));
}

/* Blocks of up to 8 values take another path than longer ones. */
static void with_each_length(MPI_Datatype value, int gap)
{
    int size;
    MUST(MPI_Type_size(value, &size));
    for (int length = 1; size > 0 && length <= 9; length++) {
        there_and_back(value, length, gap, 1);
        there_and_back(value, length, gap, 400000 / (BLOCKS * length * size));
    }
}

REPRODUCER(strided_copies)
{
    reach_defect();
    if (has_argument("complex")) {
        with_each_length(MPI_C_DOUBLE_COMPLEX, sizeof(double));
        with_each_length(MPI_C_FLOAT_COMPLEX, sizeof(float));
    } else if (has_argument("packed")) {
        with_each_length(MPI_DOUBLE, 4);
        with_each_length(MPI_INT, 1);
    } else {
#ifdef MPI_REAL16
        with_each_length(MPI_REAL16, 16);
#endif
#ifdef MPI_COMPLEX32
        with_each_length(MPI_COMPLEX32, 32);
#endif
    }
}
