/* SPDX-License-Identifier: BSD-3-Clause */
/* What a draw must deliver, worked out by arithmetic alone. */
#ifndef TESTS_COLL_DRAWS_REFERENCE_H
#define TESTS_COLL_DRAWS_REFERENCE_H

#include "tests/coll/draws/buffer.h"
#include "tests/coll/draws/members.h"

struct trial {
    struct draw draw;
    const struct members *members;
    int self;
    bool sends, receives; /* whether that side's arguments matter on this rank */
    bool in_place;
    struct buffer send, receive;
    int shares[MOST_RANKS]; /* a reduce_scatter may read its counts until it ends */
};

/* Sets the roles, and makes the buffers. */
void prepare(struct trial *trial);

/* Writes the input, and the expected contents of both buffers. Each round has other values. */
void fill(struct trial *trial, int round);

void verify(struct trial *trial);

/* The number of elements that a rank of the own group gets from a reduction. */
int share_of(const struct trial *trial, int rank);

int combine(int operation, int left, int right);

#endif
