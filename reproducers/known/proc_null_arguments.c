/* SPDX-License-Identifier: BSD-3-Clause */
/* On an intercommunicator, the ranks that pass MPI_PROC_NULL as the root take no part in a
 * broadcast. Stock's binding checks their datatype all the same. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/known/lib/workaround.h"

static bool broadcasts(MPI_Comm inter, MPI_Datatype idle_type)
{
    int root = first_as_root(2), word = world_rank;
    MUST(MPI_Bcast(&word, 1, root == MPI_PROC_NULL ? idle_type : MPI_INT, root, inter));
    return root == MPI_PROC_NULL || word == 0;
}

REPRODUCER(proc_null_arguments)
{
    MPI_Comm inter = split_intercomm(2);
    expect_workaround(broadcasts(inter, MPI_INT));
    reach_defect();
    expect(broadcasts(inter, MPI_DATATYPE_NULL), "no data arrived");
}
