/* coll_ignored_arguments: stock reads arguments that MPI says are ignored. With MPI_IN_PLACE,
 * tuned picks its allgather from the send count, and libnbc's all-to-all follows the send type.
 *
 * The ignored side gets the count and type of the side that matters. */
#ifndef SAFEBASIC_IGNORED_ARGUMENTS_H
#define SAFEBASIC_IGNORED_ARGUMENTS_H

#include "coll_safebasic/call.h"

SPECIALISED void imitate(const struct call *call, struct side *ignored, const struct side *used)
{
    if (!call->in_place)
        ignored->buffer = NULL;
    if (is_kind(call, REDUCTIONS | ONLY(ALLTOALLW)))
        return;
    /* Programs commonly pass MPI_DATATYPE_NULL or a real type here, and stock survives those. */
    if (OPAL_UNLIKELY(call->in_place && !ignored->type))
        hotfix_count(FIX_coll_ignored_arguments);
    ignored->type = used->type;
    if (is_kind(call, UNIFORM))
        ignored->count = used->count;
    else if (call->kind != ALLTOALLV && call->in_place)
        ignored->count = used->counts[rank_in(call)];
}

SPECIALISED void replace_ignored_arguments(struct call *call)
{
    if (is_kind(call, NEIGHBORS | ONLY(BARRIER) | ONLY(BCAST)))
        return;
    if (!call->send.used && call->receive.used)
        imitate(call, &call->send, &call->receive);
    else if (call->send.used && !call->receive.used)
        imitate(call, &call->receive, &call->send);
}

#endif
