/* SPDX-License-Identifier: BSD-3-Clause */
/* A draw is one collective call, described by a few small numbers. For every one of them a smaller
 * value is simpler, so shrinking needs no knowledge of their meaning. */
#ifndef TESTS_COLL_DRAWS_DRAW_H
#define TESTS_COLL_DRAWS_DRAW_H

#include "reproducers/coll/lib/forms.h"

enum {
    DRAWS_FOR_EACH_COMMUNICATOR = 25,
    MOST_RANKS = 32,
    MOST_BLOCKS = 2 * MOST_RANKS
};

enum kind {
    BARRIER,
    BCAST,
    GATHER,
    GATHERV,
    SCATTER,
    SCATTERV,
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    ALLTOALLV,
    ALLTOALLW,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    SCAN,
    EXSCAN,
    NEIGHBOR_ALLGATHER,
    NEIGHBOR_ALLGATHERV,
    NEIGHBOR_ALLTOALL,
    NEIGHBOR_ALLTOALLV,
    NEIGHBOR_ALLTOALLW,
    KIND_COUNT
};

enum shape {
    INTRA,
    INTER,
    GRID,
    GRAPH,
    DIST_GRAPH
};

enum operation {
    BUILT_IN_SUM,
    USER_SUM,
    USER_COMPOSITION /* does not commute */
};

/* Which handles are freed before the call has ended. */
enum {
    FREES_TYPES = 1,
    FREES_OP = 2,
    FREES_COMM = 4
};

struct community {
    int shape, size;
    int order;  /* seeds which processes are members, in what order; 0 is the world's */
    int wiring; /* seeds the two groups, or the topology */
};

struct draw {
    struct community community;
    int kind, form, root, operation;
    int grain, grains;           /* a block has up to `grains` times `grain` ints */
    int uneven;                  /* seeds the lengths of the blocks; 0 makes them equal */
    int odd_sends, odd_receives; /* the ranks, as bits, that do not use plain MPI_INT */
    int layouts;                 /* seeds what they use instead */
    int in_place, junk, frees;   /* junk seeds the ignored arguments; 0 makes them sensible */
};

/* Mixes its arguments into a number from 0 to below `limit`. */
int pick(int limit, unsigned a, unsigned b, unsigned c);

/* Draws with neighbouring numbers share their communicator. */
struct draw random_draw(unsigned seed, unsigned number);

/* As words of the form name=value. */
void format_draw(const struct draw *draw, char *text, size_t size);

/* Overrides fields with such words, from the argument `first` on. */
struct draw with_arguments(struct draw draw, int first);
bool is_valid(const struct draw *draw);

const char *kind_name(int kind);

#define KINDS(first, last) ((2 << (last)) - (1 << (first)))
#define KIND(kind) (1 << (kind))

enum {
    REDUCTIONS = KINDS(REDUCE, EXSCAN),
    NEIGHBORS = KINDS(NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALLW),
    ALLTOALLS = KINDS(ALLTOALL, ALLTOALLW),
    TO_ROOT = KIND(GATHER) | KIND(GATHERV) | KIND(REDUCE),
    FROM_ROOT = KIND(BCAST) | KIND(SCATTER) | KIND(SCATTERV),
    TYPED = KIND(ALLTOALLW) | KIND(NEIGHBOR_ALLTOALLW),
    VECTOR_SENDS = TYPED | KIND(SCATTERV) | KIND(ALLTOALLV) | KIND(NEIGHBOR_ALLTOALLV),
    VECTOR_RECEIVES = (VECTOR_SENDS & ~KIND(SCATTERV)) | KIND(GATHERV) | KIND(ALLGATHERV) |
                      KIND(NEIGHBOR_ALLGATHERV)
};

static inline bool is(const struct draw *draw, int kinds)
{
    return (KIND(draw->kind) & kinds) != 0;
}

#endif
