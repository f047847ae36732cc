/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_File_preallocate leaves the file's data and the file pointer alone, and makes the file no
 * longer than was asked. It works under any view, and on a file that is open for writing only. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/files.h"

enum {
    MIB = 1 << 20,
    STOCK_PIECE = 32 * MIB,
    SMALL = 4000
};

static void preallocate(struct shared_file file, off_t first, off_t size, MPI_Offset wanted)
{
    MPI_Offset reached, position;
    MUST(MPI_File_preallocate(file.handle, wanted));
    MUST(MPI_File_get_size(file.handle, &reached));
    MUST(MPI_File_get_position(file.handle, &position));
    MUST(MPI_File_close(&file.handle));
    EXPECT_EQUAL(reached, wanted > size ? wanted : size);
    EXPECT_EQUAL(position, 0);
    if (world_rank == 0)
        EXPECT_EQUAL(bytes_other_than(MARK, file, first, size), 0);
}

REPRODUCER(file_preallocate)
{
    allow_slow_steps(3);
    struct shared_file file = open_marked_file(STOCK_PIECE, STOCK_PIECE + MIB);
    reach_defect();
    preallocate(file, STOCK_PIECE, STOCK_PIECE + MIB, STOCK_PIECE + MIB + 1);
    preallocate(open_marked_file(0, SMALL), 0, SMALL, SMALL);
    preallocate(open_marked_file(0, SMALL), 0, SMALL, 1);
    preallocate(open_marked_file_for(MPI_MODE_WRONLY, 0, SMALL), 0, SMALL, MIB);
    file = open_marked_file(0, SMALL);
    MUST(MPI_File_set_view(file.handle, 1, MPI_INT, resized(MPI_INT, sizeof(int[2])), "external32",
                           MPI_INFO_NULL));
    preallocate(file, 0, SMALL, MIB);
}
