/* SPDX-License-Identifier: BSD-3-Clause */
/* The shared file pointer moves by what was asked for, however much that is. These reads are of an
 * empty file, so their buffer is never touched. */
#include "reproducers/io/lib/files.h"

enum {
    COUNT = 1 << 28 /* 2 GiB of doubles */
};

static void expect_pointer(MPI_File file, MPI_Offset wanted)
{
    MPI_Offset position;
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_File_get_position_shared(file, &position));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    EXPECT_EQUAL(position, wanted);
}

REPRODUCER(shared_pointer_overflow)
{
    const MPI_Offset bytes = COUNT * (MPI_Offset)sizeof(double);
    if (world_size != 2)
        give_up("shared_pointer_overflow needs 2 ranks");
    void *buffer = untouched_memory((size_t)bytes);
    MPI_File file = open_marked_file(0, 0).handle;
    reach_defect();
    MUST(MPI_File_read_shared(file, buffer, world_rank == 0 ? COUNT : 0, MPI_DOUBLE,
                              MPI_STATUS_IGNORE));
    expect_pointer(file, bytes);
    MUST(MPI_File_read_ordered(file, buffer, COUNT / 2, MPI_DOUBLE, MPI_STATUS_IGNORE));
    expect_pointer(file, 2 * bytes);
    MUST(MPI_File_close(&file));
}
