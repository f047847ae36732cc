/* SPDX-License-Identifier: BSD-3-Clause */
/* A file's name may have one letter. Stock's opal_basename makes "/" of it, and sharedfp/sm then
 * cannot create a file of its own. */
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

REPRODUCER(one_letter_file)
{
    char directory[] = "reproduce.XXXXXX";
    if (!mkdtemp(directory) || chdir(directory) != 0)
        give_up("cannot make a directory in the working directory");
    expect_workaround(create_and_delete("./a") == MPI_SUCCESS);
    reach_defect();
    int opened = create_and_delete("a");
    unlink("a");
    if (chdir("..") == 0)
        rmdir(directory);
    must_succeed(opened, "MPI_File_open");
}
