/* SPDX-License-Identifier: BSD-3-Clause */
/* A collective write leaves the holes of the file view alone, as when ranks update columns of an
 * HDF5 dataset. Holes past the old end of the file read as zeros. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/files.h"

enum {
    ROW_BYTES = 2048,
    MIB = 1 << 20,
    FIRST_SPAN = 64 * MIB,
    FILE_BYTES = FIRST_SPAN + MIB
};

/* Each rank fills one column with this byte. */
static void write_columns(MPI_File file, int rows, int byte)
{
    int *column = memset(scratch((size_t)rows, sizeof(int)), byte, (size_t)rows * sizeof(int));
    MUST(MPI_File_set_view(file, world_rank * (MPI_Offset)sizeof(int), MPI_INT,
                           resized(MPI_INT, ROW_BYTES), "native", MPI_INFO_NULL));
    reach_defect();
    MUST(MPI_File_write_all(file, column, rows, MPI_INT, MPI_STATUS_IGNORE));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    MUST(MPI_File_sync(file));
}

static long stray_bytes_past_the_end(struct shared_file file)
{
    write_columns(file.handle, MIB / ROW_BYTES, 0);
    return world_rank == 0 ? bytes_other_than(0, file, 0, MIB) : 0;
}

/* The end of the file already has the bytes that are written. */
static long changed_holes(struct shared_file file)
{
    write_columns(file.handle, FILE_BYTES / ROW_BYTES, MARK);
    return world_rank == 0 ? bytes_other_than(MARK, file, FIRST_SPAN, FILE_BYTES) : 0;
}

REPRODUCER(write_all_holes)
{
    need_ranks(3);
    allow_slow_steps(3);
    bool is_new = has_argument("new");
    struct shared_file file =
        is_new ? open_marked_file(0, 0) : open_marked_file(FIRST_SPAN, FILE_BYTES);
    long changed = is_new ? stray_bytes_past_the_end(file) : changed_holes(file);
    MUST(MPI_File_close(&file.handle));
    expect(changed == 0, "%ld bytes that nobody wrote have changed", changed);
}
