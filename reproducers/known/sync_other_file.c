/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_File_sync needs only the requests of its own file to be complete. Stock tests those of all
 * files. A rank that fails so skips a barrier, in which any others then wait. */
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

REPRODUCER(sync_other_file)
{
    MPI_Request request;
    MPI_File file = open_marked_file(0, 0).handle, other = open_marked_file(0, 0).handle;
    MUST(MPI_File_iwrite_at(other, world_rank, "a", 1, MPI_CHAR, &request));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    expect_workaround(MPI_File_sync(file) == MPI_SUCCESS);
    MUST(MPI_File_iwrite_at(other, world_rank, "b", 1, MPI_CHAR, &request));
    reach_defect();
    int synced = MPI_File_sync(file);
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    MUST(MPI_File_close(&other));
    MUST(MPI_File_close(&file));
    must_succeed(synced, "MPI_File_sync");
}
