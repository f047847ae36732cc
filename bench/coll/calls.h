/* SPDX-License-Identifier: BSD-3-Clause */
/* The collectives that the benchmark can time. */
#ifndef BENCH_COLL_CALLS_H
#define BENCH_COLL_CALLS_H

#include "reproducers/coll/lib/forms.h"

struct arguments {
    enum form form;
    MPI_Comm comm;
    MPI_Request request;
    void *out, *in;
    MPI_Datatype type;
    MPI_Op sum;
    int count, root, peers; /* `count` is that of one block */
    int *counts, *offsets;
};

/* Makes the call that is named like "allgatherv", or its request. NULL if there is none. */
typedef int begin_function(struct arguments *arguments);
begin_function *call_named(const char *name);

#endif
