/* SPDX-License-Identifier: BSD-3-Clause */
/* In atomic mode, overlapping accesses take effect one after the other. All ranks write the same
 * pieces, collectively or, with "racing", each by itself. */
#include "reproducers/coll/lib/forms.h"
#include "reproducers/io/lib/files.h"

enum {
    COUNT = 2000,
    ROUNDS = 10
};

static bool reads_a_mixture(MPI_File file, int round)
{
    static int values[COUNT];
    MPI_Request request = MPI_REQUEST_NULL;
    for (int i = 0; i < COUNT; i++)
        values[i] = round * world_size + world_rank;
    if (!has_argument("racing"))
        MUST(MPI_File_write_at_all(file, 0, values, COUNT, MPI_INT, MPI_STATUS_IGNORE));
    else if (round % 2)
        MUST(MPI_File_iwrite_at(file, 0, values, COUNT, MPI_INT, &request));
    else
        MUST(MPI_File_write_at(file, 0, values, COUNT, MPI_INT, MPI_STATUS_IGNORE));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    MUST(MPI_File_read_at(file, 0, values, COUNT, MPI_INT, MPI_STATUS_IGNORE));
    return memcmp(values, values + 1, sizeof values - sizeof *values) != 0;
}

REPRODUCER(atomic_mode_ignored)
{
    int mixed = false;
    need_ranks(2);
    MPI_File file = open_marked_file(0, 2 * sizeof(int[COUNT])).handle;
    MUST(MPI_File_set_view(file, 0, MPI_INT, resized(MPI_INT, sizeof(int[2])), "native",
                           MPI_INFO_NULL));
    MUST(MPI_File_set_atomicity(file, true));
    reach_defect();
    for (int round = 0; round < ROUNDS && !mixed; round++) {
        mixed = reads_a_mixture(file, round);
        MUST(MPI_Allreduce(MPI_IN_PLACE, &mixed, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD));
    }
    MUST(MPI_File_close(&file));
    expect(!mixed, "a read saw pieces of two writes");
}
