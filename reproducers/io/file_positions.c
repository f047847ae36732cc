/* SPDX-License-Identifier: BSD-3-Clause */
/* The end of a file is the view's first etype that starts after the last byte, for both pointers.
 * MPI_DISPLACEMENT_CURRENT and MPI_File_get_byte_offset give offsets in the whole file. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/files.h"

enum {
    LONG_FILE = 8 << 20,
    HEADER = 40
};

static void expect_end(MPI_File file, MPI_Offset size, MPI_Offset displacement,
                       MPI_Datatype filetype, MPI_Offset end)
{
    MPI_Offset own, shared, back = end > 0;
    MUST(MPI_File_set_size(file, size));
    MUST(MPI_File_set_view(file, displacement, MPI_INT, filetype, "native", MPI_INFO_NULL));
    MUST(MPI_File_seek(file, 0, MPI_SEEK_END));
    MUST(MPI_File_get_position(file, &own));
    MUST(MPI_File_seek_shared(file, -back, MPI_SEEK_END));
    MUST(MPI_File_get_position_shared(file, &shared));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    EXPECT_EQUAL(own, end);
    EXPECT_EQUAL(shared, end - back);
}

static void check_long_filetype(MPI_File file)
{
    const MPI_Offset position = 3LL << 28;
    MPI_Offset offset;
    MUST(MPI_File_set_view(file, HEADER, MPI_INT, contiguous_ints(1 << 30), "native",
                           MPI_INFO_NULL));
    MUST(MPI_File_get_byte_offset(file, position, &offset));
    EXPECT_EQUAL(offset, HEADER + position * (MPI_Offset)sizeof(int));
}

static void check_current_displacement(void)
{
    MPI_File file = open_marked_file_for(MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL, 0, 0).handle;
    MPI_Offset displacement;
    MPI_Datatype etype, filetype;
    char representation[MPI_MAX_DATAREP_STRING];
    for (int views = 1; views <= 2; views++) {
        MUST(MPI_File_write_shared(file, &views, 1, MPI_INT, MPI_STATUS_IGNORE));
        MUST(MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_INT, MPI_INT, "native",
                               MPI_INFO_NULL));
        MUST(MPI_File_get_view(file, &displacement, &etype, &filetype, representation));
        EXPECT_EQUAL(displacement, sizeof(int) * views * world_size);
    }
    MUST(MPI_File_close(&file));
}

REPRODUCER(file_positions)
{
    MPI_File file = open_marked_file(0, 0).handle;
    MPI_Datatype every_other = resized(MPI_INT, sizeof(int[2]));
    reach_defect();
    expect_end(file, 400, 0, every_other, 50);
    expect_end(file, 401, 0, every_other, 51);
    expect_end(file, 406, 0, every_other, 51);
    expect_end(file, 400, HEADER, MPI_INT, 90);
    expect_end(file, HEADER / 2, HEADER, every_other, 0);
    expect_end(file, LONG_FILE, 0, MPI_INT, LONG_FILE / sizeof(int));
    check_long_filetype(file);
    MUST(MPI_File_close(&file));
    check_current_displacement();
}
