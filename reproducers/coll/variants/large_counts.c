/* SPDX-License-Identifier: BSD-3-Clause */
/* The large-count collectives take counts and displacements past 2^31, and each of these calls goes
 * through a repair. Only the ends of a block are marked, and only rank 1 receives a large one. */
#include "reproducers/coll/lib/forms.h"

#if MPI_VERSION >= 4

enum {
    MARKS = 6
};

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

/* The repairs of these calls lead to a copy between two buffers of one type. */
static void copy_large_blocks(char *memory)
{
    memory[0] = memory[large - 1] = 4;
    MUST(MPI_Reduce_scatter_c(memory, memory + far, &large, MPI_INT8_T, MPI_MAX, MPI_COMM_SELF));
    expect_marks(memory + far, 4);

    MPI_Datatype byte = resized(MPI_BYTE, 1);
    memory[0] = memory[large - 1] = 5;
    MUST(MPI_Allgatherv_c(memory, large, byte, memory, &large, &far, MPI_BYTE, MPI_COMM_SELF));
    expect_marks(memory + far, 5);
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
    if (world_rank == 1)
        copy_large_blocks(memory);
    move_distant_bytes(memory);
}

/* A block has more than 2^32 elements with gaps. The marks lie on both sides of that number. */
REPRODUCER(large_repetition)
{
    need_ranks(2);
    char *memory = scratch(2 * (size_t)far, 1);
    for (int i = 1; i <= MARKS && world_rank == 0; i++)
        memory[2 * (far - i)] = (char)i;
    allow_slow_steps(30);
    reach_defect();
    MUST(MPI_Gather_c(world_rank == 1 ? MPI_IN_PLACE : memory, far, resized(MPI_BYTE, 2), memory,
                      far, MPI_BYTE, 1, MPI_COMM_WORLD));
    for (int i = 1; i <= MARKS && world_rank == 1; i++)
        EXPECT_EQUAL(memory[far - i], i);
}

#endif
