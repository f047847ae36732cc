/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/osc/lib/trial.h"

enum {
    BATCH_BYTES = 1 << 18,
    WIDEST = 32, /* element */
    MOST_REGIONS = 24
};

struct model {
    struct exposed window;
    enum epoch epoch;
    uint64_t seed;
    size_t slot;
    int capacity, count;
    struct run *runs;
    char *image; /* by target, then by slot: what our slots hold */
    char *regions[MOST_REGIONS];
    int region_count;
};

static size_t share(const struct model *model)
{
    return (size_t)model->capacity * model->slot;
}

struct model *model_open(int flavor, MPI_Info info, MPI_Aint bytes, uint64_t seed)
{
    struct model *model = scratch(1, sizeof *model);
    model->seed = seed * 1000 + (uint64_t)world_rank;
    model->slot = (size_t)(2 * bytes / WIDEST + 5) * WIDEST;
    model->capacity = (int)(BATCH_BYTES / model->slot) + 1;
    model->runs = scratch((size_t)model->capacity, sizeof *model->runs);
    for (struct run *run = model->runs; run < model->runs + model->capacity; run++) {
        run->size = model->slot;
        run->origin = scratch(4, run->size);
        run->result = run->origin + run->size;
        run->expected_result = run->result + run->size;
        run->expected_target = run->expected_result + run->size;
    }
    model->image = scratch((size_t)world_size, share(model));
    model->window = expose(MPI_COMM_WORLD, flavor, world_size * (MPI_Aint)share(model), info);
    model->regions[model->region_count++] = model->window.memory;
    return model;
}

MPI_Win model_window(const struct model *model)
{
    return model->window.win;
}

void model_use_epoch(struct model *model, enum epoch epoch)
{
    model->epoch = epoch;
}

static char *image_of(const struct model *model, int index)
{
    return model->image + (size_t)model->runs[index].rank * share(model) +
           (size_t)index * model->slot;
}

void model_try(struct model *model, struct trial trial)
{
    model->runs[model->count++].trial = trial;
    if (model->count == model->capacity)
        model_run(model);
}

static void cut_regions_anew(struct model *model)
{
    while (model->region_count > 0)
        MUST(MPI_Win_detach(model->window.win, model->regions[--model->region_count]));
    unsigned count = 1 + draw(&model->seed, MOST_REGIONS), order[MOST_REGIONS] = {0};
    unsigned units = (unsigned)((size_t)world_size * share(model) / WIDEST), step = units / count;
    MPI_Aint cuts[MOST_REGIONS + 1] = {0};
    for (unsigned i = 1; i < count; i++) {
        cuts[i] = (MPI_Aint)(i * step - draw(&model->seed, step)) * WIDEST;
        unsigned other = draw(&model->seed, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    cuts[count] = (MPI_Aint)units * WIDEST;
    for (unsigned i = 0; i < count; i++) {
        char *base = (char *)model->window.memory + cuts[order[i]];
        MUST(MPI_Win_attach(model->window.win, base, cuts[order[i] + 1] - cuts[order[i]]));
        model->regions[model->region_count++] = base;
    }
}

/* To all ranks, or to one. */
static void issue(struct model *model, int only)
{
    MPI_Aint ours = world_rank * (MPI_Aint)share(model);
    for (int i = 0; i < model->count; i++) {
        struct run *run = &model->runs[i];
        if (only == MPI_ANY_SOURCE || only == run->rank)
            run_start(run, model->window.win,
                      model->window.start[run->rank] + ours + i * (MPI_Aint)model->slot);
    }
    for (int i = model->count; i-- > 0;)
        if (only == MPI_ANY_SOURCE || only == model->runs[i].rank)
            run_await(&model->runs[i]);
}

static void issue_between_post_and_wait(struct model *model)
{
    MPI_Win win = model->window.win;
    MPI_Group all;
    MPI_Win_get_group(win, &all);
    MUST(MPI_Win_post(all, 0, win));
    MUST(MPI_Win_start(all, 0, win));
    issue(model, MPI_ANY_SOURCE);
    MUST(MPI_Win_complete(win));
    MUST(MPI_Win_wait(win));
    MPI_Group_free(&all);
}

static void issue_in_epoch(struct model *model)
{
    MPI_Win win = model->window.win;
    if (model->epoch == EPOCH_POST_START) {
        issue_between_post_and_wait(model);
    } else if (model->epoch == EPOCH_FENCE) {
        MUST(MPI_Win_fence(MPI_MODE_NOPRECEDE, win));
        issue(model, MPI_ANY_SOURCE);
        MUST(MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
    } else if (model->epoch == EPOCH_LOCK_ALL) {
        MUST(MPI_Win_lock_all(0, win));
        issue(model, MPI_ANY_SOURCE);
        MUST(MPI_Win_unlock_all(win));
    } else {
        int type = model->epoch == EPOCH_SHARED ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE;
        for (int rank = 0; rank < world_size; rank++) {
            MUST(MPI_Win_lock(type, rank, 0, win));
            issue(model, rank);
            MUST(MPI_Win_unlock(rank, win));
        }
    }
}

static void exchange(const struct model *model, const void *from, void *to)
{
    int size = (int)share(model);
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_Alltoall(from, size, MPI_BYTE, to, size, MPI_BYTE, MPI_COMM_WORLD));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}

void model_run(struct model *model)
{
    bool dynamic = model->window.flavor == MPI_WIN_FLAVOR_DYNAMIC;
    for (int i = 0; i < model->count; i++) {
        struct run *run = &model->runs[i];
        /* Rank 0 starts with its neighbour and rank 1 with itself, so two ranks try both. */
        run->rank = (1 + world_rank / 2 + (world_size > 2 ? i : 0)) % world_size;
        run->trial.absolute &= dynamic;
        run->trial.with_request &= model->epoch < EPOCH_FENCE;
        run_prepare(run, image_of(model, i), &model->seed);
    }
    if (dynamic)
        cut_regions_anew(model);
    exchange(model, model->image, model->window.memory);
    issue_in_epoch(model);
    exchange(model, model->window.memory, model->image);
    for (int i = 0; i < model->count; i++)
        run_judge(&model->runs[i], image_of(model, i));
    model->count = 0;
}

void model_close(struct model *model)
{
    model_run(model);
    withdraw(&model->window);
}

void model_sweep(MPI_Aint bytes, void (*sweep)(struct model *model))
{
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        struct model *model = model_open(flavor, MPI_INFO_NULL, bytes, 1);
        reach_defect();
        sweep(model);
        model_close(model);
    }
}

void model_try_forms(struct model *model, struct trial trial)
{
    for (trial.origin = 0; trial.origin < FORM_COUNT; trial.origin++)
        for (trial.target = 0; trial.target < FORM_COUNT; trial.target++) {
            trial.result = (trial.origin + trial.target) % FORM_COUNT;
            trial.with_request = (trial.origin + trial.target / 2) % 2;
            model_try(model, trial);
        }
}
