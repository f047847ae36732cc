/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_File_preallocate leaves the file's data alone. Stock's mca_io_ompio_file_preallocate reads
 * each piece of 32 MiB through the file pointer, and writes it back without seeking first. */
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

enum {
    MIB = 1 << 20,
    FIRST_PIECE = 32 * MIB,
    FILE_BYTES = FIRST_PIECE + MIB
};

static bool keeps_data(int (*enlarge)(MPI_File, MPI_Offset))
{
    struct shared_file file = open_marked_file(FIRST_PIECE, FILE_BYTES);
    MUST(enlarge(file.handle, FILE_BYTES + 1));
    bool kept = world_rank != 0 || changed_bytes(file, FIRST_PIECE, FILE_BYTES) == 0;
    MUST(MPI_File_close(&file.handle));
    return kept;
}

REPRODUCER(preallocate_overwrites)
{
    allow_slow_steps(3);
    expect_workaround(keeps_data(MPI_File_set_size));
    reach_defect();
    expect(keeps_data(MPI_File_preallocate), "the file's data has changed");
}
