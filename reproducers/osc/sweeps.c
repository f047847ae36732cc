/* Sweeps of operations against the model. The arguments name window flavors, and each is tried. */
#include "reproducers/osc/model.h"

static void sweep_flavors(MPI_Aint bytes, void (*sweep)(struct model *model))
{
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        struct model *model = model_open(flavor, MPI_INFO_NULL, bytes, 1);
        sweep(model);
        model_close(model);
    }
}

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

/* Atomics and accumulates work for every predefined type and every operation defined on it. */
REPRODUCER(every_atomic)
{
    sweep_flavors(96, sweep_atomics);
}

static void try_forms(struct model *model, struct trial trial)
{
    for (trial.origin = 0; trial.origin < FORM_COUNT; trial.origin++)
        for (trial.target = 0; trial.target < FORM_COUNT; trial.target++) {
            trial.result = (trial.origin + trial.target) % FORM_COUNT;
            trial.with_request = (trial.origin + trial.target / 2) % 2;
            model_try(model, trial);
        }
}

static void sweep_layouts(struct model *model)
{
    const MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE, MPI_FLOAT_INT, MPI_DOUBLE_INT,
                                  MPI_SHORT_INT};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        for (const struct named_op *op = all_ops(); op->op != MPI_MINLOC; op++) {
            const struct element *element = element_of(types[i]);
            if (!element || !op_applies(op->op, element))
                continue;
            try_forms(model, (struct trial){CALL_GET_ACCUMULATE, element, *op, .length = 4});
            if (op->op != MPI_NO_OP)
                try_forms(model, (struct trial){CALL_ACCUMULATE, element, *op, .length = 3});
            if (element->fields[1].number != NOTHING)
                try_forms(model, (struct trial){CALL_GET_ACCUMULATE, element, *op, .length = 1});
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

/* An accumulate's origin, target and result may each have any datatype of the same element. */
REPRODUCER(accumulate_layouts)
{
    sweep_flavors(64, sweep_layouts);
    sweep_flavors(5000 * sizeof(int), sweep_lengths);
}

static void sweep_sizes(struct model *model)
{
    for (enum call call = CALL_PUT; call <= CALL_GET_ACCUMULATE; call++)
        for (int length = 0; length <= 4; length += 4)
            for (int slack = 0; slack <= 3; slack += 3)
                try_forms(model, (struct trial){call, element_of(MPI_INT), all_ops()[0], length,
                                                .slack = slack});
}

/* As in a message, the side that receives may be larger than the data, and its tail stays as it
 * was. There may be no data at all. */
REPRODUCER(unequal_sizes)
{
    sweep_flavors(64, sweep_sizes);
}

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

/* Random epochs of random operations. Arguments: the seed, the epochs for each flavor, flavors. */
REPRODUCER(random_epochs)
{
    enum {
        BYTES = 4400,
        TRIALS = 24
    };
    uint64_t common = (uint64_t)number_argument(0, 1), own = common * 7919 + (uint64_t)world_rank;
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        struct model *model = model_open(flavor, MPI_INFO_NULL, BYTES, common);
        for (long left = number_argument(1, 20); left > 0; left--) {
            model_use_epoch(model, draw(&common, EPOCH_COUNT));
            for (int i = 0; i < TRIALS; i++)
                model_try(model, random_trial(&own, BYTES));
            model_run(model);
        }
        model_close(model);
    }
}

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

/* A hint never changes what a program that keeps its promise gets. */
REPRODUCER(window_hints)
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
