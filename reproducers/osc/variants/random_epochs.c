/* SPDX-License-Identifier: BSD-3-Clause */
/* Random epochs of random operations. Arguments: the seed, the epochs for each flavor, flavors. */
#include "reproducers/osc/lib/model.h"

static struct trial random_trial(uint64_t *seed, MPI_Aint bytes)
{
    int count;
    const struct element *elements = all_elements(&count);
    struct trial trial = {draw(seed, CALL_COUNT), &elements[draw(seed, (unsigned)count)],
                          .length = 0};
    do
        trial.op = all_ops()[draw(seed, OP_COUNT)];
    while (!op_applies(trial.op.op, trial.element));
    if (trial.call == CALL_COMPARE_AND_SWAP && !can_swap(trial.element))
        trial.call = CALL_FETCH_AND_OP;
    trial.slack = draw(seed, 4) ? 0 : (int)draw(seed, 4);
    unsigned longest = draw(seed, 16) ? 6 : (unsigned)(bytes / trial.element->extent) - 6;
    trial.length = (int)draw(seed, longest);
    trial.origin = draw(seed, 3) ? draw(seed, FORM_COUNT) : PLAIN;
    trial.target = draw(seed, 3) ? draw(seed, FORM_COUNT) : PLAIN;
    trial.result = draw(seed, 3) ? draw(seed, FORM_COUNT) : PLAIN;
    trial.with_request = draw(seed, 3) == 0;
    trial.absolute = draw(seed, 4) == 0;
    return trial;
}

REPRODUCER(random_epochs)
{
    enum {
        BYTES = 4400,
        TRIALS = 24
    };
    uint64_t common = (uint64_t)number_argument(0, 1), own = common * 7919 + (uint64_t)world_rank;
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        struct model *model = model_open(flavor, MPI_INFO_NULL, BYTES, common);
        reach_defect();
        for (long left = number_argument(1, 20); left > 0; left--) {
            model_use_epoch(model, draw(&common, EPOCH_COUNT));
            for (int i = 0; i < TRIALS; i++)
                model_try(model, random_trial(&own, BYTES));
            model_run(model);
        }
        model_close(model);
    }
}
