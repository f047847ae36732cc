/* SPDX-License-Identifier: BSD-3-Clause */
/* The ranks of a collective read may ask for any part of the file. If one asks for nothing, two
 * aggregators halve the range from 0 on. So here the first has nothing to read, and then a byte. */
#include "reproducers/io/lib/files.h"

enum {
    HALF = 1 << 13
};

static void read_to_the_end(MPI_File file, int length)
{
    unsigned char *bytes = scratch((size_t)length, 1);
    MPI_Status status;
    int count = world_rank == 0 ? length : 0;
    MUST(MPI_File_read_at_all(file, 2 * HALF - length, bytes, count, MPI_BYTE, &status));
    EXPECT_EQUAL(count_of(&status, MPI_BYTE), count);
    for (int i = 0; i < count; i++)
        EXPECT_EQUAL(bytes[i], MARK);
}

REPRODUCER(read_all_uneven)
{
    MPI_File file = open_marked_file(0, 2 * (off_t)HALF).handle;
    reach_defect();
    read_to_the_end(file, HALF);
    read_to_the_end(file, HALF + 1);
    MUST(MPI_File_close(&file));
}
