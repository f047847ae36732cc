/* SPDX-License-Identifier: BSD-3-Clause */
/* Datatypes, each both as MPI's handle and as the model's list of the bytes that it names. */
#ifndef TESTS_IO_DRAWS_LAYOUT_H
#define TESTS_IO_DRAWS_LAYOUT_H

#include "reproducers/harness.h"

enum {
    MOST_PARTS = 3,
    MOST_BLOCKS = 24,
    LONGEST_BLOCK = 40,
    MOST_RUNS = MOST_BLOCKS * LONGEST_BLOCK * MOST_PARTS
};

/* One element, as memory or a file holds it. Each part is a basic type. */
struct element {
    MPI_Datatype type;
    int extent, size, parts;
    struct part {
        int offset, size;
    } part[MOST_PARTS];
};

struct kind {
    const char *name;
    struct element in_memory, in_file;
};

void make_kinds(void);
const struct kind *kind_of_bytes(void);
const struct kind *random_kind(bool is_external);

/* Turns `count` packed elements of a file into packed elements in memory. */
void from_external32(const struct kind *kind, const unsigned char *file, unsigned char *memory,
                     long count);

enum shape {
    SHAPE_ELEMENT,
    SHAPE_CONTIGUOUS,
    SHAPE_SUBARRAY,
    SHAPE_VECTOR,
    SHAPE_HVECTOR,
    SHAPE_INDEXED,
    SHAPE_HINDEXED,
    SHAPE_STRUCT,
    SHAPES
};

/* Blocks of elements. All but `lead` counts in elements. */
struct layout {
    enum shape shape;
    int blocks, starts[MOST_BLOCKS], lengths[MOST_BLOCKS];
    int stride; /* of a vector, or the width of an array */
    int extent;
    bool is_resized;
    int copies;    /* if above 1, a contiguous type of that many surrounds it */
    MPI_Aint lead; /* if not 0, a type that shifts it by that many bytes surrounds that */
};

struct layout dense_layout(int length);
struct layout vector_layout(int blocks, int length, int stride);

struct layout random_layout(void);

/* These two turn a layout into one of blocks at any places. */
void drop_block(struct layout *layout, int block);
void shuffle_blocks(struct layout *layout);

long elements_in(const struct layout *layout);
const char *describe(const struct layout *layout);

/* The type is committed. free_type leaves it alone if it is the element's own. */
MPI_Datatype make_type(const struct layout *layout, const struct element *element);
void free_type(MPI_Datatype *type, const struct element *element);

/* Where the data of a type lies, if it is repeated for ever from `origin`. */
struct map {
    long origin, extent, size;
    int count;
    struct run {
        long offset, length, before;
    } runs[MOST_RUNS];
};

void make_map(struct map *map, const struct layout *layout, const struct element *element,
              long origin);

/* Bytes that are next to each other. */
struct piece {
    long offset, length;
    long done; /* the data that comes before it in a walk */
};

/* The piece at byte `first + done` of the data. It is empty once `count` bytes are done. */
struct piece piece_at(const struct map *map, long first, long done, long count);

/* Declares `piece`. */
#define FOR_EACH_PIECE(map, first, count)                                   \
    for (struct piece piece = piece_at(map, first, 0, count); piece.length; \
         piece = piece_at(map, first, piece.done + piece.length, count))

#endif
