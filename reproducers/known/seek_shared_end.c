/* SPDX-License-Identifier: BSD-3-Clause */
/* The shared file pointer counts from the start of the view. Stock's seek to MPI_SEEK_END counts
 * from the start of the file, so an append leaves a gap as long as the view's displacement. */
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

enum {
    HEADER_BYTES = 40,
    DATA_BYTES = 360
};

static MPI_Offset position_after(MPI_File file, MPI_Offset offset, int whence)
{
    MPI_Offset position;
    MUST(MPI_File_seek_shared(file, offset, whence));
    MUST(MPI_File_get_position_shared(file, &position));
    return position;
}

REPRODUCER(seek_shared_end)
{
    MPI_Offset size;
    MPI_File file = open_marked_file(0, HEADER_BYTES + DATA_BYTES).handle;
    MUST(MPI_File_set_view(file, HEADER_BYTES, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL));
    MUST(MPI_File_get_size(file, &size));
    expect_workaround(position_after(file, size - HEADER_BYTES, MPI_SEEK_SET) == DATA_BYTES);
    reach_defect();
    MPI_Offset position = position_after(file, 0, MPI_SEEK_END);
    MUST(MPI_File_close(&file));
    EXPECT_EQUAL(position, DATA_BYTES);
}
