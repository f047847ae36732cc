/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_File_preallocate works on a file that is open for writing. Stock reads the file through the
 * user's handle first, which MPI_MODE_WRONLY forbids. */
#include "reproducers/known/lib/workaround.h"

static int preallocate(int access)
{
    char name[32];
    MPI_File file;
    snprintf(name, sizeof name, "reproduce.%ld", (long)getpid());
    MUST(MPI_File_open(MPI_COMM_SELF, name,
                       access | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                       MPI_INFO_NULL, &file));
    MUST(MPI_File_write(file, "data", 4, MPI_CHAR, MPI_STATUS_IGNORE));
    int status = MPI_File_preallocate(file, 4096);
    MUST(MPI_File_close(&file));
    return status;
}

REPRODUCER(preallocate_write_only)
{
    expect_workaround(preallocate(MPI_MODE_RDWR) == MPI_SUCCESS);
    reach_defect();
    MUST(preallocate(MPI_MODE_WRONLY));
}
