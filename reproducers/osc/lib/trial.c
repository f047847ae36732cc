/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/osc/lib/trial.h"

static bool fetches(const struct trial *trial)
{
    return trial->call != CALL_PUT && trial->call != CALL_ACCUMULATE;
}

static void fill(char *buffer, size_t size, const struct shape *shape,
                 const struct element *element, uint64_t *seed)
{
    memset(buffer, (int)(0x40 + draw(seed, 16)), size);
    for (int i = 0; i < shape->length; i++)
        invent_value(element, buffer + shape_offset(shape, element, i), seed);
}

static void update(const struct run *run, char *target, const char *origin)
{
    const struct trial *trial = &run->trial;
    const struct element *element = trial->element;
    if (trial->call == CALL_COMPARE_AND_SWAP) {
        if (memcmp(target, run->compare, (size_t)element->extent) == 0)
            copy_value(element, target, origin);
    } else if (trial->call == CALL_PUT || trial->op.op == MPI_REPLACE) {
        copy_value(element, target, origin);
    } else if (trial->op.op != MPI_NO_OP) {
        combine_values(element, trial->op.op, target, origin);
    }
}

static void predict(struct run *run, const char *target)
{
    const struct element *element = run->trial.element;
    memcpy(run->expected_target, target, run->size);
    memcpy(run->expected_result, run->result, run->size);
    for (int i = 0; i < run->target_shape.length; i++) {
        char *cell = run->expected_target + shape_offset(&run->target_shape, element, i);
        if (fetches(&run->trial))
            copy_value(element, run->expected_result + shape_offset(&run->result_shape, element, i),
                       cell);
        if (run->trial.call != CALL_GET && i < run->origin_shape.length)
            update(run, cell, run->origin + shape_offset(&run->origin_shape, element, i));
    }
}

void run_prepare(struct run *run, char *target, uint64_t *seed)
{
    struct trial *trial = &run->trial;
    const struct element *element = trial->element;
    if (trial->call >= CALL_FETCH_AND_OP)
        *trial = (struct trial){trial->call, element, trial->op, .length = 1};
    if (trial->call == CALL_ACCUMULATE && trial->op.op == MPI_NO_OP)
        trial->call = CALL_GET_ACCUMULATE;
    int at_target = trial->length + (trial->call == CALL_GET ? 0 : trial->slack);
    run->origin_shape = make_shape(trial->origin, element, trial->length);
    run->target_shape = make_shape(trial->target, element, at_target);
    run->result_shape = make_shape(trial->result, element, at_target + trial->slack);
    fill(run->origin, run->size, &run->origin_shape, element, seed);
    fill(target, run->size, &run->target_shape, element, seed);
    fill(run->result, run->size, &run->result_shape, element, seed);
    if (trial->call == CALL_COMPARE_AND_SWAP)
        copy_value(element, run->compare, draw(seed, 2) ? target : run->result);
    predict(run, target);
    run->request = MPI_REQUEST_NULL;
}

#define LOCAL(name) \
    run->name + run->name##_shape.lead, run->name##_shape.count, run->name##_shape.type
#define REMOTE run->rank, at, run->target_shape.count, run->target_shape.type

static int call_with_request(struct run *run, MPI_Win win, MPI_Aint at)
{
    MPI_Op op = run->trial.op.op;
    switch (run->trial.call) {
    case CALL_PUT:
        return MPI_Rput(LOCAL(origin), REMOTE, win, &run->request);
    case CALL_GET:
        return MPI_Rget(LOCAL(result), REMOTE, win, &run->request);
    case CALL_ACCUMULATE:
        return MPI_Raccumulate(LOCAL(origin), REMOTE, op, win, &run->request);
    default:
        return MPI_Rget_accumulate(LOCAL(origin), LOCAL(result), REMOTE, op, win, &run->request);
    }
}

static int call(struct run *run, MPI_Win win, MPI_Aint at)
{
    MPI_Op op = run->trial.op.op;
    MPI_Datatype type = run->trial.element->type;
    switch (run->trial.call) {
    case CALL_PUT:
        return MPI_Put(LOCAL(origin), REMOTE, win);
    case CALL_GET:
        return MPI_Get(LOCAL(result), REMOTE, win);
    case CALL_ACCUMULATE:
        return MPI_Accumulate(LOCAL(origin), REMOTE, op, win);
    case CALL_GET_ACCUMULATE:
        return MPI_Get_accumulate(LOCAL(origin), LOCAL(result), REMOTE, op, win);
    case CALL_FETCH_AND_OP:
        return MPI_Fetch_and_op(run->origin, run->result, type, run->rank, at, op, win);
    default:
        return MPI_Compare_and_swap(run->origin, run->compare, run->result, type, run->rank, at,
                                    win);
    }
}

static const char *describe(const struct run *run)
{
    static const char *const calls[] = {"put", "get", "acc", "get_acc", "fetch_op", "swap"};
    static char text[200];
    const struct trial *trial = &run->trial;
    snprintf(text, sizeof text, "%s%s %s %s %d+%d forms %d,%d,%d%s to %d",
             trial->with_request ? "r" : "", calls[trial->call], trial->element->name + 4,
             trial->op.name ? trial->op.name + 4 : "", trial->length, trial->slack, trial->origin,
             trial->target, trial->result, trial->absolute ? " absolute" : "", run->rank);
    return text;
}

static void make_absolute(struct shape *shape, MPI_Aint address)
{
    struct shape relative = *shape;
    MPI_Type_create_hindexed(1, &relative.count, &address, relative.type, &shape->type);
    MPI_Type_commit(&shape->type);
    shape->count = 1;
    shape->form = shape->form == PLAIN ? WRAPPED : shape->form;
    free_shape(&relative);
}

void run_start(struct run *run, MPI_Win win, MPI_Aint displacement)
{
    MPI_Aint at = displacement + run->target_shape.lead;
    if (run->trial.absolute) {
        make_absolute(&run->target_shape, at);
        at = 0;
    }
    int status = run->trial.with_request ? call_with_request(run, win, at) : call(run, win, at);
    if (status != MPI_SUCCESS)
        must_succeed(status, describe(run));
    /* A datatype may be freed while an operation uses it. */
    free_shape(&run->origin_shape);
    free_shape(&run->target_shape);
    free_shape(&run->result_shape);
}

static void tidy(const struct run *run, char *buffer, const struct shape *shape)
{
    for (int i = 0; i < shape->length; i++)
        tidy_value(run->trial.element, buffer + shape_offset(shape, run->trial.element, i));
}

static void judge_result(const struct run *run)
{
    tidy(run, run->result, &run->result_shape);
    expect(memcmp(run->result, run->expected_result, run->size) == 0, "result of %s",
           describe(run));
}

void run_await(struct run *run)
{
    if (!run->trial.with_request)
        return;
    MUST(MPI_Wait(&run->request, MPI_STATUS_IGNORE));
    memset(run->origin, 0x77, run->size);
    judge_result(run);
}

void run_judge(struct run *run, char *target)
{
    tidy(run, target, &run->target_shape);
    expect(memcmp(target, run->expected_target, run->size) == 0, "target of %s", describe(run));
    judge_result(run);
}
