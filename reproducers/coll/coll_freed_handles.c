/* SPDX-License-Identifier: BSD-3-Clause */
/* Freeing a communicator, datatype or operation only marks it: a collective that is pending or
 * persistent must go on. Other objects are made in between, as in any program. */
#include "reproducers/coll/lib/forms.h"

enum {
    ROW = 4,
    DECOYS = 16
};

static void add_rows(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count * ROW; i++)
        ((int *)right)[i] += ((int *)left)[i];
}

static void spoil(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)left, (void)count, (void)type;
    *(int *)right = -7;
}

static void make_decoys(void)
{
    for (int i = 0; i < DECOYS; i++) {
        MPI_Op op;
        MPI_Op_create(spoil, 1, &op);
        contiguous_ints(2);
    }
}

static void sum_with_freed(enum form form, MPI_Comm comm, int operands)
{
    int sums[ROW] = {0};
    MPI_Datatype type = contiguous_ints(ROW);
    MPI_Op op;
    MPI_Op_create(add_rows, 1, &op);
    MPI_Request request;
    int status =
        BEGIN(form, &request, Allreduce, allreduce, ints_from(1, ROW), sums, 1, type, op, comm);
    reach_defect();
    if (has_argument("type"))
        MPI_Type_free(&type);
    if (has_argument("op"))
        MPI_Op_free(&op);
    if (has_argument("comm"))
        MPI_Comm_free(&comm);
    make_decoys();
    MUST(finish_call(form, status, &request));
    for (int i = 0; i < ROW; i++)
        EXPECT_EQUAL(sums[i], operands * (i + 1));
}

/* Open MPI gives an intercommunicator a spare reference if its id is below its parent's. */
static MPI_Comm intercomm_with_low_id(void)
{
    MPI_Comm placeholders[4], copy;
    for (int i = 0; i < 4; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &placeholders[i]);
    MPI_Comm parent = split_intercomm(1);
    for (int i = 0; i < 4; i++)
        MPI_Comm_free(&placeholders[i]);
    MPI_Comm_dup(parent, &copy);
    MPI_Comm_free(&parent);
    return copy;
}

/* Arguments: what to free, any of type, op and comm. */
REPRODUCER(coll_freed_handles)
{
    for (enum form form = NONBLOCKING; form < FORM_COUNT; form++) {
        MPI_Comm copy;
        MPI_Comm_dup(MPI_COMM_WORLD, &copy);
        sum_with_freed(form, copy, world_size);
        sum_with_freed(form, split_intercomm(1), world_rank ? 1 : world_size - 1);
        sum_with_freed(form, intercomm_with_low_id(), world_rank ? 1 : world_size - 1);
    }
}
