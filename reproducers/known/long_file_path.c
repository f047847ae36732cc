/* SPDX-License-Identifier: BSD-3-Clause */
/* Any path that the file system accepts can be opened. Stock's sharedfp/lockedfile builds the name
 * of a file of its own from it, in 256 bytes on the stack. */
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

enum {
    PREFIX_BYTES = 600
};

REPRODUCER(long_file_path)
{
    char name[32], path[PREFIX_BYTES + sizeof name];
    snprintf(name, sizeof name, "reproduce.%ld", (long)getpid());
    for (int i = 0; i < PREFIX_BYTES; i++)
        path[i] = i % 2 ? '/' : '.';
    memcpy(path + PREFIX_BYTES, name, sizeof name);
    expect_workaround(create_and_delete(name) == MPI_SUCCESS);
    reach_defect();
    MUST(create_and_delete(path));
}
