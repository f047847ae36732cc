/* SPDX-License-Identifier: BSD-3-Clause */
/* A periodic grid of one row, on which a rank is its own neighbour. */
#ifndef REPRODUCERS_COLL_LIB_TORUS_H
#define REPRODUCERS_COLL_LIB_TORUS_H

#include "reproducers/coll/lib/forms.h"

static inline MPI_Comm ring_of_one_row(void)
{
    MPI_Comm torus;
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){world_size, 1}, (int[]){1, 1}, 0, &torus);
    return torus;
}

static inline void expect_opposite_slots(int *in)
{
    int senders[4] = {(world_rank + world_size - 1) % world_size, (world_rank + 1) % world_size,
                      world_rank, world_rank};
    for (int slot = 0; slot < 4; slot++) {
        EXPECT_EQUAL(in[slot], 10 * senders[slot] + (slot ^ 1));
        in[slot] = -1;
    }
}

#endif
