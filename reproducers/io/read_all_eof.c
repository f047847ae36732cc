/* SPDX-License-Identifier: BSD-3-Clause */
/* The status of a collective read that meets the end of the file says how much it got. With
 * "zeros", the read takes the aggregators many cycles, and must not hand out their stale memory. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/files.h"

enum {
    PRESENT = 10,
    ASKED = 7,
    LONG = 1 << 11
};

static void expect_count(const MPI_Status *status, int wanted)
{
    EXPECT_EQUAL(count_of(status, MPI_BYTE), wanted < 0 ? 0 : wanted > ASKED ? ASKED : wanted);
}

static void read_far_past_the_end(void)
{
    static unsigned char bytes[LONG];
    MPI_Status status;
    MPI_File file = open_marked_file(0, LONG / 2).handle;
    MUST(MPI_File_set_view(file, world_rank, MPI_BYTE, resized(MPI_BYTE, 4), "native",
                           MPI_INFO_NULL));
    reach_defect();
    MUST(MPI_File_read_all(file, bytes, LONG, MPI_BYTE, &status));
    for (int i = 0; i < LONG; i++)
        EXPECT_EQUAL(bytes[i], i < LONG / 2 / 4 ? MARK : 0);
    EXPECT_EQUAL(count_of(&status, MPI_BYTE), LONG / 2 / 4);
    MUST(MPI_File_close(&file));
}

REPRODUCER(read_all_eof)
{
    if (has_argument("zeros")) {
        read_far_past_the_end();
        return;
    }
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
