/* SPDX-License-Identifier: BSD-3-Clause */
/* A read that meets the end of the file completes. Stock's mca_fbtl_posix_progress takes a read of
 * 0 bytes for progress, and asks for the rest again. */
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

enum {
    PRESENT = 10,
    ASKED = 100
};

static int bytes_read(MPI_File file, int count)
{
    char bytes[ASKED];
    MPI_Request request;
    MPI_Status status;
    MUST(MPI_File_iread_at(file, 0, bytes, count, MPI_BYTE, &request));
    MUST(MPI_Wait(&request, &status));
    return count_of(&status, MPI_BYTE);
}

REPRODUCER(iread_eof)
{
    MPI_Offset size;
    MPI_File file = open_marked_file(0, PRESENT).handle;
    MUST(MPI_File_get_size(file, &size));
    expect_workaround(bytes_read(file, (int)size) == PRESENT);
    reach_defect();
    EXPECT_EQUAL(bytes_read(file, ASKED), PRESENT);
    MUST(MPI_File_close(&file));
}
