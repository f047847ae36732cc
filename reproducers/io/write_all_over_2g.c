/* SPDX-License-Identifier: BSD-3-Clause */
/* A rank may write more than 2 GiB in a row collectively. The file is a link to /dev/null, and the
 * buffer is never written, so this needs neither disk nor memory. */
#include "reproducers/io/lib/files.h"

enum {
    COUNT = (1 << 29) + (1 << 23) /* 2 GiB and 32 MiB of ints */
};

REPRODUCER(write_all_over_2g)
{
    const MPI_Offset bytes = COUNT * (MPI_Offset)sizeof(int);
    char name[32];
    MPI_File file;
    MPI_Status status;
    need_ranks(3);
    allow_slow_steps(5);
    snprintf(name, sizeof name, "reproduce.%ld", (long)getpid());
    if (world_rank == 0 && symlink("/dev/null", name) != 0)
        give_up("cannot make a link in the working directory");
    MUST(MPI_Bcast(name, sizeof name, MPI_CHAR, 0, MPI_COMM_WORLD));
    MUST(MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_WRONLY, MPI_INFO_NULL, &file));
    MUST(MPI_File_set_view(file, world_rank * bytes, MPI_INT, contiguous_ints(COUNT), "native",
                           MPI_INFO_NULL));
    if (world_rank == 0)
        unlink(name);
    int count = world_rank == 0 ? COUNT : 0;
    reach_defect();
    MUST(MPI_File_write_at_all(file, 0, untouched_memory((size_t)bytes), count, MPI_INT, &status));
    EXPECT_EQUAL(count_of(&status, MPI_INT), count);
    MUST(MPI_File_close(&file));
}
