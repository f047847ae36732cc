/* SPDX-License-Identifier: BSD-3-Clause */
/* Stock gathers one member of many structures rightly. On 5.0 it would misplace the members if a
 * repair made one datatype of them all. */
#include "reproducers/harness.h"

#include <complex.h>

struct particle {
    double complex amplitude;
    double weight;
};

REPRODUCER(complex_members)
{
    enum {
        COUNT = 600000
    };
    struct particle *own = scratch(COUNT, sizeof *own);
    struct particle *all = scratch((size_t)world_size * COUNT, sizeof *all);
    for (int i = 0; i < COUNT; i++)
        own[i] = (struct particle){world_rank * COUNT + i + I, -1};
    MPI_Datatype member;
    MUST(MPI_Type_create_resized(MPI_C_DOUBLE_COMPLEX, 0, sizeof *own, &member));
    MUST(MPI_Type_commit(&member));
    reach_defect();
    MUST(MPI_Gather(own, COUNT, member, all, COUNT, member, 0, MPI_COMM_WORLD));
    for (int i = 0; world_rank == 0 && i < world_size * COUNT; i++)
        expect(all[i].amplitude == i + I && all[i].weight == 0, "particle %d is wrong", i);
    MUST(MPI_Type_free(&member));
}
