/* SPDX-License-Identifier: BSD-3-Clause */
/* The stock modules below ours: telling which they are, and calling them. */
#ifndef SAFEBASIC_STOCK_H
#define SAFEBASIC_STOCK_H

#include "coll_safebasic/lib/call.h"

enum stock {
    STOCK_TUNED,
    STOCK_LIBNBC,
    STOCK_HAN,
    STOCK_BASIC,
    STOCK_INTER,
    STOCK_SELF,
    STOCK_SYNC,
    STOCK_CUDA,
    STOCK_OTHER /* coll/adapt or coll/sm */
};

enum stock safebasic_stock_of(const mca_coll_base_module_t *module);

/* Who does the work of a call: coll/sync and coll/cuda only pass it on. */
enum stock safebasic_stock_serving(const struct call *call);

static inline bool goes_to_basic(const struct call *call)
{
    return safebasic_stock_serving(call) == STOCK_BASIC;
}

static inline bool goes_to_inter(const struct call *call)
{
    return safebasic_stock_serving(call) == STOCK_INTER;
}

static inline bool goes_to_libnbc(const struct call *call)
{
    return safebasic_stock_serving(call) == STOCK_LIBNBC;
}

static inline bool goes_to_tuned(const struct call *call)
{
    return safebasic_stock_serving(call) == STOCK_TUNED;
}

/* Call when the components have been loaded anew. */
void safebasic_forget_stock(void);

/* Where a blocking collective goes after coll/sync, which only adds barriers around it. */
static inline struct hotfix_coll_slot safebasic_past_sync(const safebasic_module_t *module,
                                                          ompi_communicator_t *comm, enum kind kind)
{
    struct hotfix_coll_slot slot = module->below[kind];
    return module->sync && slot.module == module->sync
               ? hotfix_coll_slot_under(comm, module->sync, (int)kind)
               : slot;
}

SPECIALISED struct hotfix_coll_slot *slot_below(const struct call *call)
{
    return &call->module->below[slot_of(call->kind, call->form)];
}

/* The forms of a collective differ only in their last arguments. */
#define IN_ITS_FORM(call, slot, name, ...)                                                      \
    ((call)->form == BLOCKING                                                                   \
         ? ((mca_coll_base_module_##name##_fn_t)(slot).function)(__VA_ARGS__, (slot).module)    \
     : (call)->form == NONBLOCKING                                                              \
         ? ((mca_coll_base_module_i##name##_fn_t)(slot).function)(__VA_ARGS__, (call)->request, \
                                                                  (slot).module)                \
         : ((mca_coll_base_module_##name##_init_fn_t)(slot).function)(                          \
               __VA_ARGS__, (call)->info, (call)->request, (slot).module))

SPECIALISED int hand_over(const struct call *call, struct hotfix_coll_slot slot)
{
    const struct side *out = &call->send, *in = &call->receive;
    ompi_communicator_t *comm = call->comm;
    switch (call->kind) {
    case BARRIER:
        return IN_ITS_FORM(call, slot, barrier, comm);
    case BCAST:
        if (out->used)
            return IN_ITS_FORM(call, slot, bcast, out->buffer, out->count, out->type, call->root,
                               comm);
        return IN_ITS_FORM(call, slot, bcast, in->buffer, in->count, in->type, call->root, comm);
    case GATHER:
    case SCATTER:
        return IN_ITS_FORM(call, slot, gather, out->buffer, out->count, out->type, in->buffer,
                           in->count, in->type, call->root, comm);
    case GATHERV:
        return IN_ITS_FORM(call, slot, gatherv, out->buffer, out->count, out->type, in->buffer,
                           in->counts, in->offsets, in->type, call->root, comm);
    case SCATTERV:
        return IN_ITS_FORM(call, slot, scatterv, out->buffer, out->counts, out->offsets, out->type,
                           in->buffer, in->count, in->type, call->root, comm);
    case ALLGATHER:
    case ALLTOALL:
    case NEIGHBOR_ALLGATHER:
    case NEIGHBOR_ALLTOALL:
        return IN_ITS_FORM(call, slot, allgather, out->buffer, out->count, out->type, in->buffer,
                           in->count, in->type, comm);
    case ALLGATHERV:
    case NEIGHBOR_ALLGATHERV:
        return IN_ITS_FORM(call, slot, allgatherv, out->buffer, out->count, out->type, in->buffer,
                           in->counts, in->offsets, in->type, comm);
    case ALLTOALLV:
    case NEIGHBOR_ALLTOALLV:
        return IN_ITS_FORM(call, slot, alltoallv, out->buffer, out->counts, out->offsets, out->type,
                           in->buffer, in->counts, in->offsets, in->type, comm);
    case ALLTOALLW:
        return IN_ITS_FORM(call, slot, alltoallw, out->buffer, out->counts, out->offsets,
                           out->types, in->buffer, in->counts, in->offsets, in->types, comm);
    case NEIGHBOR_ALLTOALLW:
        return IN_ITS_FORM(call, slot, neighbor_alltoallw, out->buffer, out->counts,
                           out->wide_offsets, out->types, in->buffer, in->counts, in->wide_offsets,
                           in->types, comm);
    case REDUCE:
        return IN_ITS_FORM(call, slot, reduce, out->buffer, in->buffer, in->count, in->type,
                           call->op, call->root, comm);
    case REDUCE_SCATTER:
        return IN_ITS_FORM(call, slot, reduce_scatter, out->buffer, in->buffer, in->counts,
                           in->type, call->op, comm);
    default:
        return IN_ITS_FORM(call, slot, allreduce, out->buffer, in->buffer, in->count, in->type,
                           call->op, comm);
    }
}

/* hand_over on the long path: to call->stock, with its private tag, and for this request. */
int safebasic_call_stock(const struct call *call, ompi_request_t **request);

#endif
