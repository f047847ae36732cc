/* SPDX-License-Identifier: BSD-3-Clause */
/* The status of a collective read that meets the end of the file says how much it got. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/files.h"

enum {
    PRESENT = 10,
    ASKED = 7
};

static void expect_count(const MPI_Status *status, int wanted)
{
    EXPECT_EQUAL(count_of(status, MPI_BYTE), wanted < 0 ? 0 : wanted > ASKED ? ASKED : wanted);
}

REPRODUCER(read_all_eof)
{
    char bytes[ASKED];
    MPI_Status status;
    MPI_File file = open_marked_file(0, PRESENT).handle;
    int start = world_rank * ASKED;
    reach_defect();
    MUST(MPI_File_seek(file, PRESENT / 2, MPI_SEEK_SET));
    MUST(MPI_File_read_all(file, bytes, ASKED, MPI_BYTE, &status));
    expect_count(&status, PRESENT / 2);
    MUST(MPI_File_read_at_all(file, start, bytes, ASKED, MPI_BYTE, &status));
    expect_count(&status, PRESENT - start);
    MUST(MPI_File_read_ordered(file, bytes, ASKED, MPI_BYTE, &status));
    expect_count(&status, PRESENT - start);
    MUST(MPI_File_set_view(file, world_rank, MPI_BYTE, resized(MPI_BYTE, 3), "native",
                           MPI_INFO_NULL));
    MUST(MPI_File_read_all(file, bytes, ASKED, MPI_BYTE, &status));
    expect_count(&status, (PRESENT - world_rank + 2) / 3);
    MUST(MPI_File_close(&file));
}
