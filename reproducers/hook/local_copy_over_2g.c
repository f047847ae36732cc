/* SPDX-License-Identifier: BSD-3-Clause */
/* A rank's own block of a collective, and an access to shared memory, may have more than INT_MAX
 * items. Only the ends of the block are marked. */
#include "reproducers/harness.h"

#if MPI_VERSION >= 4

static const MPI_Count large = (1LL << 31) + 5;

static char *marked(char *block, char value)
{
    block[0] = block[large - 1] = value;
    return block;
}

static void expect_marks(const char *block, char value)
{
    EXPECT_EQUAL(block[0], value);
    EXPECT_EQUAL(block[large - 1], value);
    EXPECT_EQUAL(block[large], 0);
}

REPRODUCER(local_copy_over_2g)
{
    const MPI_Aint start = 0;
    char *from = scratch((size_t)large + 1, 1), *to;
    MPI_Win win;
    from[large] = 9;
    MUST(MPI_Win_allocate_shared(large + 1, 1, MPI_INFO_NULL, MPI_COMM_SELF, &to, &win));
    to[large] = 0;
    allow_slow_steps(4);
    reach_defect();
    MUST(MPI_Gatherv_c(marked(from, 1), large, MPI_BYTE, to, &large, &start, MPI_BYTE, 0,
                       MPI_COMM_SELF));
    expect_marks(to, 1);

    MUST(MPI_Win_lock_all(0, win));
    MUST(MPI_Put_c(marked(from, 2), large, MPI_BYTE, 0, 0, large, MPI_BYTE, win));
    MUST(MPI_Win_unlock_all(win));
    expect_marks(to, 2);
    MUST(MPI_Win_free(&win));
}

#endif
