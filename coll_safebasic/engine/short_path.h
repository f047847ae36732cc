/* SPDX-License-Identifier: BSD-3-Clause */
/* The short path, for a call that triggers no rule. Two fixes act on nearly every call, in a few
 * instructions, so both paths apply them here and not by a rule. */
#ifndef SAFEBASIC_SHORT_PATH_H
#define SAFEBASIC_SHORT_PATH_H

#include "coll_safebasic/engine/traits.h"
#include "coll_safebasic/fixes/coll_freed_handles.h"     /* inlined, since it sees every request */
#include "coll_safebasic/fixes/coll_ignored_arguments.h" /* inlined, since most gathers have some */
#include "coll_safebasic/lib/stock.h"

SPECIALISED bool triggers_no_rule(const struct call *call)
{
    return !(traits_of(call) & call->module->triggers[slot_of(call->kind, call->form)]);
}

SPECIALISED void before_stock(struct call *call)
{
    if (has_ignored_side(call) && has_fix(call, FIX_coll_ignored_arguments))
        replace_ignored_arguments(call);
}

SPECIALISED int after_stock(const struct call *call, int status)
{
    if (call->form != BLOCKING && status == OMPI_SUCCESS && has_fix(call, FIX_coll_freed_handles))
        keep_comm_for(*call->request, call->comm);
    return status;
}

SPECIALISED int take_short_path(struct call *call)
{
    before_stock(call);
    return after_stock(call, hand_over(call, *slot_below(call)));
}

#endif
