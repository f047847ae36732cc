/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Get_c takes a count past 2^31, here into a buffer that is larger still, and MPI_Win_create_c
 * such a displacement unit. Only the ends of the data are marked. */
#include "reproducers/osc/lib/windows.h"

#if MPI_VERSION >= 4

static const MPI_Count large = (1LL << 31) + 5;

static void get_marked(MPI_Win win, char *memory, MPI_Aint displacement, char value)
{
    memory[0] = memory[large - 1] = memory[large] = (char)(world_rank == 0 ? value : 0);
    MUST(MPI_Win_fence(0, win));
    if (world_rank == 1)
        MUST(MPI_Get_c(memory, large + 1, MPI_BYTE, 0, displacement, large, MPI_BYTE, win));
    MUST(MPI_Win_fence(0, win));
    EXPECT_EQUAL(memory[0], value);
    EXPECT_EQUAL(memory[large - 1], value);
    EXPECT_EQUAL(memory[large], world_rank == 0 ? value : 0);
}

REPRODUCER(large_transfers)
{
    need_ranks(2);
    char *memory = scratch((size_t)large + 1, 1), last = 0;
    MPI_Aint size = world_rank == 0 ? large + 1 : 0;
    MPI_Win win;
    allow_slow_steps(4);
    MUST(MPI_Win_create_c(memory, size, large - 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win));
    reach_defect();
    get_marked(win, memory, 0, 1);
    MUST(MPI_Get(&last, 1, MPI_BYTE, 0, 1, 1, MPI_BYTE, win));
    MUST(MPI_Win_fence(0, win));
    EXPECT_EQUAL(last, 1);
    MUST(MPI_Win_free(&win));

    win = dynamic_window();
    if (size > 0)
        MUST(MPI_Win_attach(win, memory, size));
    get_marked(win, memory, address_on(0, memory), 2);
    MUST(MPI_Win_free(&win));
}

#endif
