/* SPDX-License-Identifier: BSD-3-Clause */
/* Every collective call that a fix takes steps in, with arguments that stock gets right. The tests
 * also run it with ranks that lack the plugin. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/files.h"

enum {
    ROWS = 64,
    COLUMNS = 8,
    FILE_BYTES = sizeof(int[ROWS][COLUMNS])
};

static void write_and_read_column(MPI_File file, int first)
{
    int *column = ints_from(first + world_rank * ROWS, ROWS), got[ROWS];
    MPI_Status status;
    MUST(MPI_File_write_at_all(file, 0, column, ROWS, MPI_INT, &status));
    MUST(MPI_File_read_at_all(file, 0, got, ROWS, MPI_INT, &status));
    EXPECT_EQUAL(count_of(&status, MPI_INT), ROWS);
    EXPECT_EQUAL(memcmp(got, column, sizeof got), 0);
}

REPRODUCER(mixed_ranks)
{
    MPI_File file = open_marked_file(0, FILE_BYTES).handle;
    MPI_Status status;
    int got;
    MUST(MPI_File_preallocate(file, 1));
    MUST(MPI_File_write_ordered(file, &world_rank, 1, MPI_INT, &status));
    MUST(MPI_File_seek_shared(file, 0, MPI_SEEK_SET));
    MUST(MPI_File_read_ordered(file, &got, 1, MPI_INT, &status));
    EXPECT_EQUAL(got, world_rank);

    MUST(MPI_File_set_view(file, world_rank * (MPI_Offset)sizeof(int), MPI_INT,
                           resized(MPI_INT, sizeof(int[COLUMNS])), "native", MPI_INFO_NULL));
    write_and_read_column(file, 0);
    MUST(MPI_File_set_atomicity(file, true));
    write_and_read_column(file, 1);
    MUST(MPI_File_sync(file));
    MUST(MPI_File_close(&file));
}
