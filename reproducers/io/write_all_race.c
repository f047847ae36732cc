/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes to different bytes all reach the file. One rank sits out a collective write, and then
 * fills its column by itself. With "paused", it does so just as the aggregator is to write. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/files.h"

#include <dlfcn.h>

enum {
    ROWS = 1024,
    ROW_BYTES = 1024,
    FILE_BYTES = ROWS * ROW_BYTES,
    LONE_WRITER = 1,
    ROUNDS = 5
};

static void let_lone_writer_go(void)
{
    static bool has_gone;
    if (!has_gone)
        MUST(MPI_Sendrecv(NULL, 0, MPI_INT, LONE_WRITER, 0, NULL, 0, MPI_INT, LONE_WRITER, 0,
                          MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    has_gone = true;
}

static void arrange_pause(void)
{
    void (*pause_before_write_of)(size_t, void (*)(void)) =
        dlsym(RTLD_DEFAULT, "pause_before_write_of");
    if (!pause_before_write_of)
        give_up("write-injector.so is not preloaded");
    pause_before_write_of(FILE_BYTES / 2, let_lone_writer_go);
}

/* Each rank clears a column. The columns are one int apart. */
static long lost_bytes(const int *zeros, bool pauses)
{
    struct shared_file file = open_marked_file(0, FILE_BYTES);
    bool is_alone = world_rank == LONE_WRITER;
    MUST(MPI_File_set_view(file.handle, world_rank * (MPI_Offset)sizeof(int[2]), MPI_INT,
                           resized(MPI_INT, ROW_BYTES), "native", MPI_INFO_NULL));
    if (pauses && world_rank == 0)
        arrange_pause();
    MUST(MPI_File_write_all(file.handle, zeros, is_alone ? 0 : ROWS, MPI_INT, MPI_STATUS_IGNORE));
    if (pauses && world_rank == 0)
        let_lone_writer_go();
    if (pauses && is_alone)
        MUST(MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
    if (is_alone)
        MUST(MPI_File_write(file.handle, zeros, ROWS, MPI_INT, MPI_STATUS_IGNORE));
    if (pauses && is_alone)
        MUST(MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD));
    MUST(MPI_File_close(&file.handle));
    long written = (long)sizeof(int[ROWS]) * world_size;
    long lost = world_rank == 0 ? written - bytes_other_than(MARK, file, 0, FILE_BYTES) : 0;
    MUST(MPI_Bcast(&lost, 1, MPI_LONG, 0, MPI_COMM_WORLD));
    return lost;
}

REPRODUCER(write_all_race)
{
    const int *zeros = scratch(ROWS, sizeof *zeros);
    bool pauses = has_argument("paused");
    long lost = 0;
    need_ranks(3);
    reach_defect();
    for (int round = 0; round < (pauses ? 1 : ROUNDS) && !lost; round++)
        lost = lost_bytes(zeros, pauses);
    expect(lost == 0, "%ld written bytes are not in the file", lost);
}
