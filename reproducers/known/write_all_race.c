/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes to different bytes all reach the file. Stock's aggregator reads, patches and rewrites a
 * whole span without a lock, after the other ranks have left the call. It can put old bytes back
 * over what they write next. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/known/lib/files.h"

enum {
    ROWS = 4096,
    ROW_BYTES = 1024,
    FILE_BYTES = ROWS * ROW_BYTES,
    LONE_WRITER = 1,
    ROUNDS = 10
};

/* Each rank clears a column, and one does so by itself. The columns are one int apart. */
static long lost_bytes(const int *zeros)
{
    struct shared_file file = open_marked_file(0, FILE_BYTES);
    bool is_alone = world_rank == LONE_WRITER;
    MUST(MPI_File_set_view(file.handle, world_rank * (MPI_Offset)sizeof(int[2]), MPI_INT,
                           resized(MPI_INT, ROW_BYTES), "native", MPI_INFO_NULL));
    MUST(MPI_File_write_all(file.handle, zeros, is_alone ? 0 : ROWS, MPI_INT, MPI_STATUS_IGNORE));
    if (is_alone)
        MUST(MPI_File_write(file.handle, zeros, ROWS, MPI_INT, MPI_STATUS_IGNORE));
    MUST(MPI_File_sync(file.handle));
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    long written = (long)sizeof(int[ROWS]) * world_size;
    long lost = world_rank == 0 ? written - changed_bytes(file, 0, FILE_BYTES) : 0;
    MUST(MPI_File_close(&file.handle));
    MUST(MPI_Bcast(&lost, 1, MPI_LONG, 0, MPI_COMM_WORLD));
    return lost;
}

REPRODUCER(write_all_race)
{
    const int *zeros = scratch(ROWS, sizeof *zeros);
    long lost = 0;
    need_ranks(3);
    reach_defect();
    for (int round = 0; round < ROUNDS && !lost; round++)
        lost = lost_bytes(zeros);
    expect(lost == 0, "%ld written bytes are not in the file", lost);
}
