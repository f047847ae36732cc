/* SPDX-License-Identifier: BSD-3-Clause */
/* Atomics and accumulates work for every predefined type and every operation defined on it.
 *
 * Arguments: flavors. */
#include "reproducers/osc/lib/model.h"

static void try_element(struct model *model, const struct element *element)
{
    for (const struct named_op *op = all_ops(); op < all_ops() + OP_COUNT; op++) {
        if (!op_applies(op->op, element))
            continue;
        /* Twice, so that the values are unlikely to hide a fault. */
        model_try(model, (struct trial){CALL_FETCH_AND_OP, element, *op, .length = 1});
        model_try(model, (struct trial){CALL_FETCH_AND_OP, element, *op, .length = 1});
        model_try(model, (struct trial){CALL_ACCUMULATE, element, *op, .length = 1});
        model_try(model, (struct trial){CALL_GET_ACCUMULATE, element, *op, .length = 3});
    }
    for (int i = 0; i < 4 && can_swap(element); i++)
        model_try(model, (struct trial){CALL_COMPARE_AND_SWAP, element, .length = 1});
}

static void sweep_atomics(struct model *model)
{
    int count;
    const struct element *elements = all_elements(&count);
    for (int i = 0; i < count; i++)
        try_element(model, &elements[i]);
}

REPRODUCER(rma_atomic_types)
{
    model_sweep(96, sweep_atomics);
}
