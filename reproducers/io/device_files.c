/* SPDX-License-Identifier: BSD-3-Clause */
/* A buffer in device memory can be written and read, in atomic mode too. The
 * ranks write the same values, and the shared pointer is left out. */
#include "reproducers/io/lib/forms.h"
#include "reproducers/stacks/device_memory.h"

enum {
    COUNT = 100
};

REPRODUCER(device_files)
{
    MPI_File file = open_marked_file(0, 0).handle;
    int *buffer = device_memory(sizeof(int[COUNT])), *values = contents_of(buffer);
    struct file_access access = {file, 0, buffer, COUNT, MPI_INT};
    MPI_Status status;
    for (enum file_form form = 0; form < FILE_FORM_COUNT; form++) {
        if (is_shared(form))
            continue;
        MUST(MPI_File_set_atomicity(file, (int)form % 2));
        values[COUNT - 1] = (int)form + 1;
        MUST(write_in_form(form, access, &status));
        values[COUNT - 1] = 0;
        MUST(read_in_form(form, access, &status));
        EXPECT_EQUAL(values[COUNT - 1], form + 1);
        MUST(MPI_Barrier(MPI_COMM_WORLD));
    }
    MUST(MPI_File_close(&file));
}
