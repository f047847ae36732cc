/* SPDX-License-Identifier: BSD-3-Clause */
/* The displacements of MPI_Alltoallw are in bytes, on one rank too. */
#include "reproducers/coll/lib/forms.h"

REPRODUCER(self_alltoallw_offsets)
{
    reach_defect();
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int in[16] = {0}, one = 1, from = sizeof(int), to = 2 * sizeof(int);
        MPI_Datatype type = MPI_INT;
        COLLECTIVE(form, Alltoallw, alltoallw, ints_from(100, 16), &one, &from, &type, in, &one,
                   &to, &type, MPI_COMM_SELF);
        EXPECT_EQUAL(in[2], 101);
    }
}
