/* SPDX-License-Identifier: BSD-3-Clause */
/* A collective write leaves the holes of the file view alone. Stock rewrites whole spans of 64 MiB,
 * and mca_fbtl_posix_pwritev_datasieving reads only the first of them beforehand. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/known/lib/files.h"

enum {
    ROW_BYTES = 2048,
    MIB = 1 << 20,
    FIRST_SPAN = 64 * MIB,
    FILE_BYTES = FIRST_SPAN + MIB,
    ROWS = FILE_BYTES / ROW_BYTES
};

/* Each rank fills one column with the bytes that the end of the file already has. */
REPRODUCER(write_all_holes)
{
    need_ranks(3);
    allow_slow_steps(3);
    struct shared_file file = open_marked_file(FIRST_SPAN, FILE_BYTES);
    int *column = memset(scratch(ROWS, sizeof(int)), 0xff, ROWS * sizeof(int));
    MUST(MPI_File_set_view(file.handle, world_rank * (MPI_Offset)sizeof(int), MPI_INT,
                           resized(MPI_INT, ROW_BYTES), "native", MPI_INFO_NULL));
    reach_defect();
    MUST(MPI_File_write_all(file.handle, column, ROWS, MPI_INT, MPI_STATUS_IGNORE));
    MUST(MPI_File_sync(file.handle));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    long changed = world_rank == 0 ? changed_bytes(file, FIRST_SPAN, FILE_BYTES) : 0;
    MUST(MPI_File_close(&file.handle));
    expect(changed == 0, "%ld bytes that nobody wrote have changed", changed);
}
