/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes to the shared pointer of a file that was opened for appending land behind its data, and
 * are there after MPI_File_sync. So are those that follow a new view of ints and a seek. */
#include "reproducers/io/lib/files.h"

enum {
    HEADER = 40,
    LETTER = 'a',
    LETTERS = 0x61616161
};

static void expect_letters_up_to(struct shared_file file, off_t end)
{
    MPI_Offset size;
    MUST(MPI_File_sync(file.handle));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_File_get_size(file.handle, &size));
    EXPECT_EQUAL(size, end);
    if (world_rank == 0) {
        EXPECT_EQUAL(bytes_other_than(MARK, file, 0, HEADER), 0);
        EXPECT_EQUAL(bytes_other_than(LETTER, file, HEADER, end), 0);
    }
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}

REPRODUCER(sharedfp_individual)
{
    const int value = LETTERS;
    const off_t round = world_size * (off_t)sizeof value;
    struct shared_file file = open_marked_file_for(MPI_MODE_WRONLY | MPI_MODE_APPEND, 0, HEADER);
    reach_defect();
    MUST(MPI_File_write_shared(file.handle, &value, 1, MPI_INT, MPI_STATUS_IGNORE));
    expect_letters_up_to(file, HEADER + round);
    MUST(MPI_File_set_view(file.handle, HEADER, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
    MUST(MPI_File_seek_shared(file.handle, 0, MPI_SEEK_END));
    MUST(MPI_File_write_ordered(file.handle, &value, 1, MPI_INT, MPI_STATUS_IGNORE));
    expect_letters_up_to(file, HEADER + 2 * round);
    MUST(MPI_File_close(&file.handle));
}
