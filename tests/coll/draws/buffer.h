/* SPDX-License-Identifier: BSD-3-Clause */
/* A buffer of blocks of ints, in one of many layouts, and what it should hold. */
#ifndef TESTS_COLL_DRAWS_BUFFER_H
#define TESTS_COLL_DRAWS_BUFFER_H

#include "tests/coll/draws/draw.h"

#include <stddef.h>

enum style {
    PLAIN,
    CONTIGUOUS,
    PAIRS, /* MPI_2INT */
    PADDED,
    STRIDED,
    SHIFTED,
    SHIFTED_BACK,
    REVERSED,
    NEGATIVE_EXTENT,
    COLUMNS,
    ZERO_EXTENT,
    ABSOLUTE, /* used with MPI_BOTTOM */
    STYLE_COUNT
};

/* Int i of element e lies at shift + e * extent + i * stride ints from the address. */
struct layout {
    enum style style;
    int ints; /* in an element; 0 for an empty type */
    ptrdiff_t shift, extent, stride;
    MPI_Datatype type;
};

/* How a rank describes one side of a call. */
struct description {
    enum {
        ONE_COUNT,
        MANY_COUNTS,
        MANY_TYPES
    } arity;
    unsigned seed;    /* 0 for plain MPI_INT */
    int grain;        /* divides every length */
    bool fixed_grain; /* a reduction: each element has `grain` ints, on every rank */
    int blocks, lengths[MOST_BLOCKS];
};

struct buffer {
    struct description description;
    struct layout layouts[MOST_BLOCKS]; /* all equal unless there are many types */
    int *memory, *expected;
    size_t size;
    ptrdiff_t starts[MOST_BLOCKS]; /* of each block's first int, in `memory` */

    /* The arguments for MPI. */
    void *address;
    int counts[MOST_BLOCKS], offsets[MOST_BLOCKS];
    MPI_Aint wide_offsets[MOST_BLOCKS];
    MPI_Datatype types[MOST_BLOCKS];
};

void make_buffer(struct buffer *buffer, const struct description *description);

/* Another buffer with the same type, which `original` owns. */
void make_twin_buffer(struct buffer *buffer, const struct buffer *original);

void free_types(struct buffer *buffer);
void free_buffer(struct buffer *buffer);

/* Fills the memory, and what is expected of it, with a value that no call sends. */
void clear_buffer(struct buffer *buffer);

/* Where an int of a block lies in `memory` and `expected`. */
ptrdiff_t place_of(const struct buffer *buffer, int block, int index);

void print_buffer(const char *name, const struct buffer *buffer);

#endif
