/* SPDX-License-Identifier: BSD-3-Clause */
/* The part of coll_ignored_arguments that every call with an ignored side needs: that side gets the
 * count and type of the side that matters. */
#ifndef SAFEBASIC_IGNORED_ARGUMENTS_H
#define SAFEBASIC_IGNORED_ARGUMENTS_H

#include "coll_safebasic/lib/call.h"

/* A reduction has one count and type, so only a buffer off the root can be ignored. */
SPECIALISED bool has_ignored_side(const struct call *call)
{
    if (is_kind(call, (TO_ROOT | FROM_ROOT) & ~ONLY(BCAST)))
        return true;
    return !is_kind(call, REDUCTIONS | ONLY(ALLTOALLW)) && OPAL_UNLIKELY(call->in_place);
}

SPECIALISED void imitate(const struct call *call, struct side *ignored, const struct side *used)
{
    if (!call->in_place)
        ignored->buffer = NULL;
    if (call->kind == REDUCE)
        return;
    ignored->type = used->type;
    if (is_kind(call, UNIFORM))
        ignored->count = used->count;
    else if (call->kind != ALLTOALLV && call->in_place)
        ignored->count = hotfix_count_at(used->counts, rank_in(call));
}

SPECIALISED void replace_ignored_arguments(struct call *call)
{
    HOTFIX_ASSERT(has_ignored_side(call));
    if (!call->send.used && call->receive.used)
        imitate(call, &call->send, &call->receive);
    else if (call->send.used && !call->receive.used)
        imitate(call, &call->receive, &call->send);
}

#endif
