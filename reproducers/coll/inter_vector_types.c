/* SPDX-License-Identifier: BSD-3-Clause */
/* On an intercommunicator too, each rank may have its own type in the vector collectives. */
#include "reproducers/coll/lib/forms.h"

REPRODUCER(inter_vector_types)
{
    enum {
        ROW = 4
    };
    MPI_Comm inter = split_intercomm(1);
    int others = world_size - 1, root = first_as_root(1), count = world_rank % 2 ? ROW : 1;
    MPI_Datatype type = world_rank % 2 ? MPI_INT : contiguous_ints(ROW);
    int *counts = ints_from(0, others), *offsets = ints_from(0, others), none = 0;
    for (int peer = 0; peer < others; peer++) {
        counts[peer] = ROW;
        offsets[peer] = ROW * peer;
    }
    reach_defect();
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        int own[ROW] = {0}, *gathered = ints_from(-99, ROW * others);
        int *all = ints_from(-99, ROW * others);
        COLLECTIVE(form, Scatterv, scatterv, ints_from(0, ROW * others), counts, offsets, MPI_INT,
                   own, count, type, root, inter);
        COLLECTIVE(form, Gatherv, gatherv, own, count, type, gathered, counts, offsets, MPI_INT,
                   root, inter);
        COLLECTIVE(form, Allgatherv, allgatherv, own, world_rank ? count : 0, type, all,
                   world_rank ? &none : counts, offsets, MPI_INT, inter);
        expect_ints_from(own, ROW * (world_rank - 1), world_rank ? ROW : 0);
        expect_ints_from(gathered, 0, world_rank ? 0 : ROW * others);
        expect_ints_from(all, 0, world_rank ? 0 : ROW * others);
    }
}
