/* SPDX-License-Identifier: BSD-3-Clause */
/* After a seek to MPI_SEEK_END, the file pointer is at the end of the file. With no view set, stock
 * misses it in a file of several MiB. */
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

enum {
    FILE_BYTES = 8 << 20
};

static MPI_Offset position_after(MPI_File file, MPI_Offset offset, int whence)
{
    MPI_Offset position;
    MUST(MPI_File_seek(file, offset, whence));
    MUST(MPI_File_get_position(file, &position));
    return position;
}

REPRODUCER(seek_end_long_file)
{
    MPI_Offset size;
    MPI_File file = open_marked_file(FILE_BYTES - 1, FILE_BYTES).handle;
    MUST(MPI_File_get_size(file, &size));
    expect_workaround(position_after(file, size, MPI_SEEK_SET) == FILE_BYTES);
    reach_defect();
    MPI_Offset position = position_after(file, 0, MPI_SEEK_END);
    MUST(MPI_File_close(&file));
    EXPECT_EQUAL(position, FILE_BYTES);
}
