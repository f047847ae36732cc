/* SPDX-License-Identifier: BSD-3-Clause */
/* The status of a read that meets the end of the file says how much it got. Stock's collective read
 * reports the count that was asked for. */
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

enum {
    PRESENT = 10,
    ASKED = 100
};

REPRODUCER(read_all_eof)
{
    char bytes[ASKED];
    MPI_Status status;
    MPI_File file = open_marked_file(0, PRESENT).handle;
    MUST(MPI_File_read_at(file, 0, bytes, ASKED, MPI_BYTE, &status));
    expect_workaround(count_of(&status, MPI_BYTE) == PRESENT);
    reach_defect();
    MUST(MPI_File_read_all(file, bytes, ASKED, MPI_BYTE, &status));
    MUST(MPI_File_close(&file));
    EXPECT_EQUAL(count_of(&status, MPI_BYTE), PRESENT);
}
