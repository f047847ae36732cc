/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/coll/draws/lane.h"

#include "tests/coll/draws/call.h"

static struct lane {
    struct trial trial;
    MPI_Op op;
    MPI_Request request;
} lanes[LANES];

static void apply(const struct trial *trial, const int *left, int *right, int count,
                  MPI_Datatype type)
{
    const struct layout *layout = &trial->receive.layouts[0];
    expect(type == trial->receive.types[0], "the operation got another datatype than the call");
    for (ptrdiff_t element = 0; element < count; element++)
        for (ptrdiff_t i = 0; i < layout->ints; i++) {
            ptrdiff_t place = layout->shift + element * layout->extent + i * layout->stride;
            right[place] = combine(trial->draw.operation, left[place], right[place]);
        }
}

/* An operation gets no context, and may run in any thread, so each lane has its own. */
#define OPERATION(lane)                                                                   \
    static void operation_##lane(void *left, void *right, int *count, MPI_Datatype *type) \
    {                                                                                     \
        apply(&lanes[lane].trial, left, right, *count, *type);                            \
    }
OPERATION(0)
OPERATION(1)
OPERATION(2)
OPERATION(3)

static MPI_User_function *const operations[LANES] = {operation_0, operation_1, operation_2,
                                                     operation_3};

static void free_op(MPI_Op *op)
{
    if (*op != MPI_SUM && *op != MPI_OP_NULL)
        MPI_Op_free(op);
}

static void restart(struct lane *lane, int round)
{
    fill(&lane->trial, round);
    MUST(MPI_Start(&lane->request));
}

static void call_and_free_handles(struct lane *lane)
{
    struct trial *trial = &lane->trial;
    int frees = trial->draw.frees;
    MPI_Comm comm = trial->members->comm;
    if (frees & FREES_COMM)
        MUST(MPI_Comm_dup(trial->members->comm, &comm));
    MUST(begin_call(trial, lane->op, comm, &lane->request));
    if (frees & FREES_TYPES) {
        free_types(&trial->send);
        free_types(&trial->receive);
    }
    if (frees & FREES_OP)
        free_op(&lane->op);
    if (frees & FREES_COMM)
        MPI_Comm_free(&comm);
}

void begin_draw(int lane, const struct draw *draw, const struct members *members, bool spells_out)
{
    struct trial *trial = &lanes[lane].trial;
    trial->draw = *draw;
    trial->members = members;
    trial->self = members->self;
    prepare(trial);
    fill(trial, 0);
    if (spells_out && trial->sends)
        print_buffer("sends", &trial->send);
    if (spells_out && trial->receives)
        print_buffer("receives", &trial->receive);

    lanes[lane].op = MPI_SUM;
    if (is(draw, REDUCTIONS) && draw->operation != BUILT_IN_SUM)
        MPI_Op_create(operations[lane], draw->operation == USER_SUM, &lanes[lane].op);
    call_and_free_handles(&lanes[lane]);
    if (draw->form == PERSISTENT)
        restart(&lanes[lane], 1);
}

static void await(struct lane *lane)
{
    MUST(MPI_Wait(&lane->request, MPI_STATUS_IGNORE));
    verify(&lane->trial);
}

void end_draw(int lane)
{
    struct lane *ending = &lanes[lane];
    await(ending);
    if (ending->trial.draw.form == PERSISTENT) {
        restart(ending, 2);
        await(ending);
        MUST(MPI_Request_free(&ending->request));
    }
    free_op(&ending->op);
    free_buffer(&ending->trial.send);
    free_buffer(&ending->trial.receive);
}
