/* SPDX-License-Identifier: BSD-3-Clause */
/* On an intercommunicator, the ranks that pass MPI_PROC_NULL as the root take no part in a
 * broadcast or a reduction, and only the root has a receive buffer. */
#include "reproducers/coll/lib/forms.h"

static void broadcast_and_reduce(enum form form, MPI_Comm inter)
{
    int root = first_as_root(2), word = world_rank;
    bool is_idle = root == MPI_PROC_NULL;
    MPI_Datatype type = is_idle ? MPI_DATATYPE_NULL : MPI_INT;
    COLLECTIVE(form, Bcast, bcast, is_idle ? NULL : &word, 1, type, root, inter);
    EXPECT_EQUAL(word, is_idle ? world_rank : 0);

    word = 1;
    COLLECTIVE(form, Reduce, reduce, root == 0 ? &word : NULL, &word, is_idle ? -1 : 1, type,
               is_idle ? MPI_OP_NULL : MPI_SUM, root, inter);
    EXPECT_EQUAL(word, root == MPI_ROOT ? world_size - 2 : 1);
}

REPRODUCER(proc_null_arguments)
{
    MPI_Comm inter = split_intercomm(2);
    reach_defect();
    for (enum form form = 0; form < FORM_COUNT; form++)
        broadcast_and_reduce(form, inter);
    COLLECTIVE(PERSISTENT, Reduce, reduce, NULL, NULL, 0, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
}
