/* SPDX-License-Identifier: BSD-3-Clause */
/* The block sent downward arrives from above, also when both neighbours are one process.
 *
 * Arguments: "blocking" for that form alone, which stock gets right. */
#include "reproducers/coll/lib/torus.h"

REPRODUCER(neighbor_repeated)
{
    MPI_Comm torus = ring_of_one_row();
    int *out = ints_from(10 * world_rank, 4), in[4], ones[4] = {1, 1, 1, 1}, *at = ints_from(0, 4);
    MPI_Aint bytes[4] = {0, sizeof(int), 2 * sizeof(int), 3 * sizeof(int)};
    MPI_Datatype types[4] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    enum form end = has_argument("blocking") ? NONBLOCKING : FORM_COUNT;
    reach_defect();
    for (enum form form = BLOCKING; form < end; form++) {
        COLLECTIVE(form, Neighbor_alltoall, neighbor_alltoall, out, 1, MPI_INT, in, 1, MPI_INT,
                   torus);
        expect_opposite_slots(in);
        COLLECTIVE(form, Neighbor_alltoallv, neighbor_alltoallv, out, ones, at, MPI_INT, in, ones,
                   at, MPI_INT, torus);
        expect_opposite_slots(in);
        COLLECTIVE(form, Neighbor_alltoallw, neighbor_alltoallw, out, ones, bytes, types, in, ones,
                   bytes, types, torus);
        expect_opposite_slots(in);
    }
}
