/* SPDX-License-Identifier: BSD-3-Clause */
/* The large-count collectives take counts and displacements past 2^31, and each of these calls goes
 * through a repair. Only the ends of a block are marked, and only rank 1 receives a large one. */
#include "reproducers/harness.h"

#if MPI_VERSION >= 4

static const MPI_Count large = (1LL << 31) + 5;
static const MPI_Aint far = (1L << 32) + 3;

static void mark(char *block, char value)
{
    block[0] = block[large - 1] = (char)(world_rank == 0 ? value : 0);
}

static void expect_marks(const char *block, char value)
{
    EXPECT_EQUAL(block[0], value);
    EXPECT_EQUAL(block[large - 1], value);
}

static void move_large_blocks(char *memory)
{
    mark(memory + far, 1);
    MUST(MPI_Bcast_c(memory + far, large, MPI_BYTE, 0, MPI_COMM_WORLD));
    expect_marks(memory + far, 1);

    mark(memory + far, 2);
    MUST(MPI_Gatherv_c(memory + far, large, MPI_BYTE, memory, &large, &far, MPI_BYTE,
                       world_rank == 1 ? MPI_ROOT : 0, split_intercomm(1)));
    expect_marks(memory + far, 2);
}

static void move_distant_bytes(char *memory)
{
    const MPI_Count one = 1;
    const MPI_Aint near = 0;
    MPI_Datatype type = MPI_SHORT;
    memory[0] = 3;
    MUST(MPI_Alltoallw_c(memory, &one, &near, &type, memory + 1, &one, &far, &type, MPI_COMM_SELF));
    EXPECT_EQUAL(memory[1 + far], 3);

    /* Elements of an empty type are no data, however many there are. */
    MPI_Request request;
    const MPI_Count counts[] = {large, large};
    const MPI_Aint offsets[] = {0, 0};
    MPI_Datatype empty = contiguous_ints(0);
    MUST(MPI_Ialltoallv_c(memory, counts, offsets, empty, memory + 1, counts, offsets, empty,
                          MPI_COMM_WORLD, &request));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
}

REPRODUCER(large_collectives)
{
    need_ranks(2);
    char *memory = scratch((size_t)(far + large), 1);
    allow_slow_steps(4);
    reach_defect();
    move_large_blocks(memory);
    move_distant_bytes(memory);
}

#endif
