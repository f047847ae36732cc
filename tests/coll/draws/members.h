/* SPDX-License-Identifier: BSD-3-Clause */
/* A draw's communicator. Members are numbered through both groups of an intercommunicator, and each
 * process knows all about every member, so that it can work out results without messages. */
#ifndef TESTS_COLL_DRAWS_MEMBERS_H
#define TESTS_COLL_DRAWS_MEMBERS_H

#include "tests/coll/draws/draw.h"

enum {
    NOBODY = -1
};

struct group {
    int first, size;
};

struct neighbors {
    int count, members[MOST_BLOCKS];
};

struct members {
    struct community community;
    int self; /* NOBODY if this process is left out */
    int cut;  /* the first member of the second group, or 0 */
    struct neighbors sources[MOST_RANKS], destinations[MOST_RANKS];
    MPI_Comm comm;
};

/* Collective over `world`, a copy of MPI_COMM_WORLD. */
void join(struct members *members, struct community community, MPI_Comm world);

struct group own_group(const struct members *members, int member);

/* The group whose ranks `member` addresses. */
struct group peer_group(const struct members *members, int member);

#endif
