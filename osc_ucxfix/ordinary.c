#include "osc_ucxfix/ordinary.h"

#include "osc_ucxfix/pair_ops.h"

/* What atomics.c and pairs.c would do, without the way there. */
ompi_op_t *op_for_element_in_memory(const struct window *window, ompi_op_t *op,
                                    const ompi_datatype_t *origin, ompi_datatype_t *target)
{
    ompi_datatype_t *element = type_element(target);
    if (compares(op)) {
        if (!window_has(window, FIX_rma_atomic_types) || !type_is_miscompared(element))
            return op;
        hotfix_count(FIX_rma_atomic_types);
        return op_disguised(op);
    }
    if (element == MPI_SHORT_INT)
        return NULL;
    bool may_touch = type_has_padding(element) && origin != element && target != element;
    return may_touch && window_has(window, FIX_rma_accumulate_layouts) ? op_for_packed_pairs(op)
                                                                       : op;
}
