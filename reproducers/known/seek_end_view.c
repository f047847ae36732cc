/* SPDX-License-Identifier: BSD-3-Clause */
/* After a seek to MPI_SEEK_END, the file pointer is at the view's first element past the end of the
 * file. Stock puts it elsewhere, so that an append overwrites data or leaves a gap. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

enum {
    RECORDS = 50,
    RECORD_BYTES = 2 * sizeof(int),
    FILE_BYTES = RECORDS * RECORD_BYTES
};

static bool seeks_to_end(MPI_File file, MPI_Offset offset, int whence)
{
    MPI_Offset position;
    MUST(MPI_File_seek(file, offset, whence));
    MUST(MPI_File_get_position(file, &position));
    return position == RECORDS;
}

REPRODUCER(seek_end_view)
{
    MPI_Offset size;
    MPI_File file = open_marked_file(0, FILE_BYTES).handle;
    MUST(MPI_File_set_view(file, 0, MPI_INT, resized(MPI_INT, RECORD_BYTES), "native",
                           MPI_INFO_NULL));
    MUST(MPI_File_get_size(file, &size));
    expect_workaround(seeks_to_end(file, size / RECORD_BYTES, MPI_SEEK_SET));
    reach_defect();
    bool is_at_end = seeks_to_end(file, 0, MPI_SEEK_END);
    MUST(MPI_File_close(&file));
    expect(is_at_end, "the file pointer is not at the end");
}
