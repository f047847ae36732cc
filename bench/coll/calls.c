/* SPDX-License-Identifier: BSD-3-Clause */
#include "bench/coll/calls.h"

#define BLOCKS(buffer) a->buffer, a->count, a->type
#define VECTOR(buffer) a->buffer, a->counts, a->offsets, a->type
#define SUM(amount) a->out, a->in, a->amount, a->type, a->sum

/* clang-format off */
#define EACH_CALL(X) \
    X(Barrier,           barrier,           a->comm) \
    X(Bcast,             bcast,             BLOCKS(in), a->root, a->comm) \
    X(Gather,            gather,            BLOCKS(out), BLOCKS(in), a->root, a->comm) \
    X(Gatherv,           gatherv,           BLOCKS(out), VECTOR(in), a->root, a->comm) \
    X(Scatter,           scatter,           BLOCKS(out), BLOCKS(in), a->root, a->comm) \
    X(Scatterv,          scatterv,          VECTOR(out), BLOCKS(in), a->root, a->comm) \
    X(Allgather,         allgather,         BLOCKS(out), BLOCKS(in), a->comm) \
    X(Allgatherv,        allgatherv,        BLOCKS(out), VECTOR(in), a->comm) \
    X(Alltoall,          alltoall,          BLOCKS(out), BLOCKS(in), a->comm) \
    X(Alltoallv,         alltoallv,         VECTOR(out), VECTOR(in), a->comm) \
    X(Reduce,            reduce,            SUM(count), a->root, a->comm) \
    X(Allreduce,         allreduce,         SUM(count), a->comm) \
    X(Reduce_scatter,    reduce_scatter,    SUM(counts), a->comm) \
    X(Neighbor_alltoall, neighbor_alltoall, BLOCKS(out), BLOCKS(in), a->comm)

#define DEFINE(Name, name, ...) \
    static int name(struct arguments *a) \
    { \
        return BEGIN(a->form, &a->request, Name, name, __VA_ARGS__); \
    }
#define LIST(Name, name, ...) {#name, name},
/* clang-format on */

EACH_CALL(DEFINE)

begin_function *call_named(const char *name)
{
    static const struct {
        const char *name;
        begin_function *begin;
    } calls[] = {EACH_CALL(LIST)};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (strcmp(calls[i].name, name) == 0)
            return calls[i].begin;
    return NULL;
}
