/* SPDX-License-Identifier: BSD-3-Clause */
/* The large-count form of each access moves all of a count that 32 bits do not hold. It writes to
 * /dev/null, or with "read" reads /dev/zero, so it needs neither disk nor much memory. */
#include "reproducers/io/lib/forms.h"

static const MPI_Count count = (1LL << 32) + 8;

REPRODUCER(large_file_counts)
{
    bool reads = has_argument("read");
    allow_slow_steps(5);
    MPI_File file = open_device(reads);
    unsigned char *buffer = repeated_memory((size_t)count);
    struct file_access access = {file, 0, buffer, count, MPI_BYTE};
    for (enum file_form form = 0; form < FILE_FORM_COUNT; form++) {
        MPI_Status status;
        MPI_Count moved;
        buffer[count - 1] = MARK;
        MUST((reads ? read_in_form : write_in_form)(form, access, &status));
        MUST(MPI_Get_elements_x(&status, MPI_BYTE, &moved));
        EXPECT_EQUAL(moved, count);
        EXPECT_EQUAL(buffer[count - 1], reads ? 0 : MARK);
        MPI_Offset pointer = pointer_of_form(form, file);
        EXPECT_EQUAL(pointer, pointer == -1 ? -1 : count);
    }
    MUST(MPI_File_close(&file));
}
