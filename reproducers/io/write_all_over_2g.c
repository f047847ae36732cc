/* SPDX-License-Identifier: BSD-3-Clause */
/* A rank may write more than 2 GiB in a row collectively. The file is a link to /dev/null, and the
 * buffer is never written, so this needs neither disk nor memory. With "read" it reads as much from
 * /dev/zero, with a large count. */
#include "reproducers/io/lib/forms.h"

enum {
    COUNT = (1 << 29) + (1 << 23) /* 2 GiB and 32 MiB of ints */
};

static const MPI_Offset bytes = COUNT * (MPI_Offset)sizeof(int);

static void write_long(MPI_File file)
{
    MPI_Status status;
    int count = world_rank == 0 ? COUNT : 0;
    reach_defect();
    MUST(MPI_File_write_at_all(file, 0, untouched_memory((size_t)bytes), count, MPI_INT, &status));
    EXPECT_EQUAL(count_of(&status, MPI_INT), count);
}

static void read_long(MPI_File file)
{
    unsigned char *buffer = repeated_memory((size_t)bytes);
    struct file_access access = {file, 0, buffer, world_rank == 0 ? bytes : 0, MPI_BYTE};
    buffer[bytes - 1] = MARK;
    reach_defect();
    MUST(read_in_form(AT_ALL, access, MPI_STATUS_IGNORE));
    EXPECT_EQUAL(buffer[bytes - 1], world_rank == 0 ? 0 : MARK);
}

REPRODUCER(write_all_over_2g)
{
    bool reads = has_argument("read");
    need_ranks(3);
    allow_slow_steps(5);
    MPI_File file = open_device(reads);
    MUST(MPI_File_set_view(file, world_rank * bytes, MPI_INT, contiguous_ints(COUNT), "native",
                           MPI_INFO_NULL));
    (reads ? read_long : write_long)(file);
    MUST(MPI_File_close(&file));
}
