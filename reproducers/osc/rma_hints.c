/* SPDX-License-Identifier: BSD-3-Clause */
/* A hint never changes what a program that keeps its promise gets.
 *
 * Arguments: flavors. */
#include "reproducers/osc/lib/model.h"

static void try_single_elements(struct model *model, enum epoch epoch)
{
    const MPI_Datatype types[] = {MPI_INT, MPI_LONG, MPI_SHORT, MPI_DOUBLE, MPI_DOUBLE_PRECISION};
    model_use_epoch(model, epoch);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        for (enum call call = CALL_PUT; call <= CALL_FETCH_AND_OP && element_of(types[i]); call++)
            for (int op = 0; op < 6; op++)
                model_try(model, (struct trial){call, element_of(types[i]), all_ops()[op / 2], 1,
                                                .with_request = op % 2});
    model_run(model);
}

static void try_hint(int flavor, const char *key, const char *value, bool later)
{
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    reach_defect();
    struct model *model = model_open(flavor, later ? MPI_INFO_NULL : info, 8, 1);
    if (later)
        MUST(MPI_Win_set_info(model_window(model), info));
    bool locks = strcmp(key, "no_locks") != 0;
    if (locks)
        try_single_elements(model, EPOCH_LOCK_ALL);
    try_single_elements(model, locks ? EPOCH_FENCE : EPOCH_POST_START);
    model_close(model);
    MPI_Info_free(&info);
}

REPRODUCER(rma_hints)
{
    static const char *const hints[][2] = {{"no_locks", "true"},
                                           {"acc_single_intrinsic", "true"},
                                           {"accumulate_ordering", "none"},
                                           {"accumulate_ops", "same_op"},
                                           {"same_size", "true"},
                                           {"same_disp_unit", "true"},
                                           {"blocking_fence", "true"},
                                           {"alloc_shared_noncontig", "true"}};
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        for (size_t i = 0; i < sizeof hints / sizeof *hints; i++)
            try_hint(flavor, hints[i][0], hints[i][1], false);
        try_hint(flavor, "no_locks", "true", true);
    }
}
