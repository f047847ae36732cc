/* SPDX-License-Identifier: BSD-3-Clause */
/* As in a message, the side that receives may be larger than the data, and its tail stays as it
 * was. There may be no data at all.
 *
 * Arguments: flavors. */
#include "reproducers/osc/lib/model.h"

static void sweep_sizes(struct model *model)
{
    for (enum call call = CALL_PUT; call <= CALL_GET_ACCUMULATE; call++)
        for (int length = 0; length <= 4; length += 4)
            for (int slack = 0; slack <= 3; slack += 3)
                model_try_forms(model, (struct trial){call, element_of(MPI_INT), all_ops()[0],
                                                      length, .slack = slack});
}

REPRODUCER(rma_unequal_sizes)
{
    model_sweep(64, sweep_sizes);
}
