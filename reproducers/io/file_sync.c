/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_File_sync needs only the requests of its own file to be complete, and a reader may call it.
 */
#include "reproducers/io/lib/files.h"

REPRODUCER(file_sync)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_File file = open_marked_file(0, 0).handle, other = open_marked_file(0, 0).handle;
    if (world_rank == 0)
        MUST(MPI_File_iwrite_at(other, 0, "a", 1, MPI_CHAR, &request));
    reach_defect();
    MUST(MPI_File_sync(file));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    MUST(MPI_File_close(&other));
    MUST(MPI_File_close(&file));
    file = open_marked_file_for(MPI_MODE_RDONLY, 0, 0).handle;
    MUST(MPI_File_sync(file));
    MUST(MPI_File_close(&file));
}
