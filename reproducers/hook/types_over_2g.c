/* SPDX-License-Identifier: BSD-3-Clause */
/* A datatype may describe more than 2^31 items, and the calls that end in _x count them. No data is
 * moved here. */
#include "reproducers/hook/lib/large_types.h"

#include <limits.h>

static void check_vectors(void)
{
    MPI_Datatype type;
    MUST(MPI_Type_create_hvector(3, MANY, MANY, MPI_CHAR, &type));
    expect_layout(type, 3LL * MANY, 0, 3LL * MANY);
    MUST(MPI_Type_vector(3, MANY, MANY, MPI_CHAR, &type));
    expect_layout(type, 3LL * MANY, 0, 3LL * MANY);
    MUST(MPI_Type_vector(3, MANY, MANY, MPI_FLOAT_INT, &type));
    expect_layout(type, 24LL * MANY, 0, 24LL * MANY);
}

/* Stock keeps 32 bits of the number of pairs, so the type's map ends after 2^16 of them. */
static void check_mixed_vectors(void)
{
    const int count = 1 << 16, length = count + 1, pair = sizeof(float) + sizeof(int);
    MPI_Datatype types[2];
    MPI_Status status;
    MUST(MPI_Type_vector(count, length, length, MPI_FLOAT_INT, &types[0]));
    MUST(MPI_Type_create_hvector(count, length, (MPI_Aint)length * pair, MPI_FLOAT_INT, &types[1]));
    MUST(MPI_Status_set_elements(&status, MPI_BYTE, 3 * count * pair));
    for (int i = 0; i < 2; i++) {
        int items;
        MUST(MPI_Type_commit(&types[i]));
        MUST(MPI_Get_elements(&status, types[i], &items));
        EXPECT_EQUAL(items, 6 * count);
        MUST(MPI_Type_free(&types[i]));
    }
}

static void check_indexed(void)
{
    MPI_Datatype type;
    MUST(MPI_Type_indexed(2, (int[]){MANY, MANY}, (int[]){0, MANY}, MPI_SHORT, &type));
    expect_layout(type, 4LL * MANY, 0, 4LL * MANY);
    MUST(
        MPI_Type_create_hindexed_block(3, MANY, (MPI_Aint[]){0, MANY, 2L * MANY}, MPI_CHAR, &type));
    expect_layout(type, 3LL * MANY, 0, 3LL * MANY);
    MUST(MPI_Type_create_subarray(2, (int[]){4, MANY}, (int[]){3, MANY}, (int[]){1, 0}, MPI_ORDER_C,
                                  MPI_CHAR, &type));
    expect_layout(type, 3LL * MANY, MANY, 4LL * MANY);
}

/* Each rank's share of INT_MAX characters is one block of `length`, or what is left. */
static void check_shares(int ranks, int distribution, int argument, MPI_Count length)
{
    for (int rank = 0; rank < ranks; rank++) {
        MPI_Count start = rank * length, end = start + length < INT_MAX ? start + length : INT_MAX;
        MPI_Datatype type;
        MUST(MPI_Type_create_darray(ranks, rank, 1, (int[]){INT_MAX}, &distribution, &argument,
                                    &ranks, MPI_ORDER_C, MPI_CHAR, &type));
        expect_layout(type, start < end ? end - start : 0, start, end);
    }
}

static void check_partial_elements(void)
{
    MPI_Datatype row, rows;
    MUST(MPI_Type_contiguous(MANY, MPI_SHORT, &row));
    MUST(MPI_Type_contiguous(8, row, &rows));
    MUST(MPI_Type_commit(&rows));
    for (MPI_Count received = MANY; received < 20LL * MANY; received += MANY + 1) {
        MPI_Status status;
        MPI_Count items;
        MUST(MPI_Status_set_elements_x(&status, MPI_SHORT, received));
        MUST(MPI_Get_elements_x(&status, rows, &items));
        EXPECT_EQUAL(items, received);
    }
    MUST(MPI_Type_free(&rows));
    MUST(MPI_Type_free(&row));
}

REPRODUCER(types_over_2g)
{
    reach_defect();
    check_vectors();
    check_mixed_vectors();
    check_indexed();
    check_shares(4, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_DFLT_DARG, 1 << 29);
    check_shares(6, MPI_DISTRIBUTE_CYCLIC, MANY, MANY);
    check_partial_elements();
}
