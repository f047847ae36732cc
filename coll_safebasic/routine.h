/* The short path, for calls that need no more than a few arguments adjusted. One rank may come here
 * while its peer goes to safebasic_repair, so both must lead to the same messages. */
#ifndef SAFEBASIC_ROUTINE_H
#define SAFEBASIC_ROUTINE_H

#include "coll_safebasic/freed_handles.h"
#include "coll_safebasic/ignored_arguments.h"
#include "coll_safebasic/stock.h"

SPECIALISED bool side_is_routine(const struct call *call, const struct side *side)
{
    if (!side->used || is_kind(call, NEIGHBORS & ~NEIGHBOR_UNIFORM))
        return true;
    if (call->kind == ALLTOALLW) {
        for (int peer = 0; peer < call->module->peers; peer++)
            if (is_derived(side->types[peer]) || side->types[peer]->super.size == 0)
                return false;
        return true;
    }
    if (is_kind(call, VECTORS))
        return side->type->super.size > 0;
    size_t bytes = (size_t)side->count * side->type->super.size;
    if (is_kind(call, NEIGHBORS))
        return bytes > 0;
    return is_solid(side->type) && bytes > 0 && is_small(call, bytes);
}

SPECIALISED bool reduction_is_routine(const struct call *call)
{
    if (!ompi_op_is_commute(call->op) || (call->module->inter && call->in_place))
        return false;
    size_t count = operand_count(call);
    const ompi_datatype_t *type = call->receive.type;
    return count > 0 && count <= INT_MAX &&
           (ompi_op_is_intrinsic(call->op) || (is_solid(type) && type->super.lb == 0));
}

SPECIALISED bool is_routine(const struct call *call)
{
    const safebasic_module_t *module = call->module;
    if (!is_kind(call, module->routine[call->form]))
        return false;
    if (call->form == NONBLOCKING) {
        if (*module->next_tag <= module->tag_alarm || call->kind == NEIGHBOR_ALLTOALLW)
            return false;
        if (is_kind(call, ALLTOALLS & VECTORS) &&
            (call->in_place || call->send.buffer == call->receive.buffer))
            return false;
    }
    if (is_kind(call, REDUCTIONS))
        return reduction_is_routine(call);
    if (call->form == BLOCKING && call->kind == ALLGATHERV && call->send.used &&
        call->send.type != call->receive.type)
        return false;
    return side_is_routine(call, &call->send) && side_is_routine(call, &call->receive);
}

/* coll_mixed_types: this costs less than finding out whether stock needs it. */
SPECIALISED void view_solid_side_as_bytes(struct side *side)
{
    if (!side->used)
        return;
    if (OPAL_UNLIKELY(is_derived(side->type)))
        hotfix_count(FIX_coll_mixed_types);
    side->count *= (int)side->type->super.size;
    side->type = MPI_BYTE;
}

SPECIALISED int run_routine(struct call *call)
{
    if (is_kind(call, UNIFORM) && has_fix(call, FIX_coll_mixed_types)) {
        view_solid_side_as_bytes(&call->send);
        view_solid_side_as_bytes(&call->receive);
    }
    if (has_fix(call, FIX_coll_ignored_arguments))
        replace_ignored_arguments(call);
    int status = hand_over(call, *slot_below(call));
    if (call->form == NONBLOCKING && status == OMPI_SUCCESS &&
        has_fix(call, FIX_coll_freed_handles))
        keep_comm_for(*call->request, call->comm);
    return status;
}

#endif
