/* SPDX-License-Identifier: BSD-3-Clause */
/* An accumulate's origin, target and result may each have any datatype of the same element.
 *
 * Arguments: flavors. */
#include "reproducers/osc/lib/model.h"

static void sweep_layouts(struct model *model)
{
    const MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE, MPI_FLOAT_INT, MPI_DOUBLE_INT,
                                  MPI_SHORT_INT};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        for (const struct named_op *op = all_ops(); op->op != MPI_MINLOC; op++) {
            const struct element *element = element_of(types[i]);
            if (!element || !op_applies(op->op, element))
                continue;
            model_try_forms(model, (struct trial){CALL_GET_ACCUMULATE, element, *op, .length = 4});
            if (op->op != MPI_NO_OP)
                model_try_forms(model, (struct trial){CALL_ACCUMULATE, element, *op, .length = 3});
            if (element->fields[1].number != NOTHING)
                model_try_forms(model,
                                (struct trial){CALL_GET_ACCUMULATE, element, *op, .length = 1});
        }
}

/* Just past the sizes at which a component starts to work in parts. */
static void sweep_lengths(struct model *model)
{
    const struct named_op *ops = all_ops();
    for (int op = 0; op < 3; op++)
        for (enum form result = PLAIN; result <= STRIDED; result += STRIDED)
            for (int length = 1030; length < 5000; length += 3072)
                model_try(model, (struct trial){CALL_GET_ACCUMULATE, element_of(MPI_INT), ops[op],
                                                length, .result = result, .with_request = true});
    model_try(model,
              (struct trial){CALL_ACCUMULATE, element_of(MPI_DOUBLE_INT), ops[3], .length = 100});
}

REPRODUCER(rma_accumulate_layouts)
{
    model_sweep(64, sweep_layouts);
    model_sweep(5000 * sizeof(int), sweep_lengths);
}
