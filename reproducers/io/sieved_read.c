/* SPDX-License-Identifier: BSD-3-Clause */
/* A read returns the file's bytes, however its pieces lie. With "nested", the other ranks read
 * inside rank 0's range. Otherwise a view has one long block among many short ones. */
#include "reproducers/io/lib/files.h"

enum {
    LONG_BLOCK = 2000,
    BLOCKS = 20,
    FILE_BYTES = 2 * LONG_BLOCK
};

static int set_uneven_view(MPI_File file)
{
    int lengths[BLOCKS], starts[BLOCKS];
    MPI_Datatype filetype;
    for (int i = 0; i < BLOCKS; i++) {
        lengths[i] = i == 1 ? LONG_BLOCK : 1;
        starts[i] = 2 * i + (i > 1 ? LONG_BLOCK : 0);
    }
    MUST(MPI_Type_indexed(BLOCKS, lengths, starts, MPI_BYTE, &filetype));
    MUST(MPI_Type_commit(&filetype));
    MUST(MPI_File_set_view(file, 0, MPI_BYTE, filetype, "native", MPI_INFO_NULL));
    return LONG_BLOCK + BLOCKS - 1;
}

REPRODUCER(sieved_read)
{
    static unsigned char bytes[FILE_BYTES];
    MPI_File file = open_marked_file(0, FILE_BYTES).handle;
    bool nests = has_argument("nested");
    int count = !nests ? set_uneven_view(file) : world_rank == 0 ? LONG_BLOCK : 1;
    reach_defect();
    MUST(MPI_File_read_at_all(file, nests ? 100 * world_rank : 0, bytes, count, MPI_BYTE,
                              MPI_STATUS_IGNORE));
    MUST(MPI_File_close(&file));
    int right = 0;
    for (int i = 0; i < count; i++)
        right += bytes[i] == MARK;
    EXPECT_EQUAL(right, count);
}
