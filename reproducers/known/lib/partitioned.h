/* SPDX-License-Identifier: BSD-3-Clause */
/* Partitioned messages between ranks 0 and 1. On an MPI without them, these functions give up. */
#ifndef REPRODUCERS_KNOWN_LIB_PARTITIONED_H
#define REPRODUCERS_KNOWN_LIB_PARTITIONED_H

#include "reproducers/coll/lib/forms.h"
#include "reproducers/known/lib/workaround.h"

enum {
    PARTITIONS = 4,
    PARTITIONED_TAG = 5,
    BUFFER_INTS = 64
};

struct transfer {
    MPI_Request request;
    int *buffer; /* 1, 2, 3... on rank 0, and zeros on the others */
};

/* Rank 0 prepares a send to `peer`, and any other a receive. A partition has `count` items. */
struct transfer prepare_transfer(int peer, int count, MPI_Datatype type, MPI_Comm comm);

/* Runs it once and frees it. Returns whether the first `ints` of every `stride` have arrived. */
bool complete_transfer(struct transfer transfer, int ints, int stride);

bool first_partition_arrived(struct transfer transfer);

#endif
