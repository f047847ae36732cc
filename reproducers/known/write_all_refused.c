/* SPDX-License-Identifier: BSD-3-Clause */
/* If the system refuses a write, some rank gets an error or a short count. Stock's fcoll/vulcan
 * takes a partial write for a whole one, or its aggregator alone leaves the call. */
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

enum {
    COUNT = 1024
};

static bool anyone_is_told(int result, const MPI_Status *status)
{
    int told = result != MPI_SUCCESS || count_of(status, MPI_INT) != COUNT;
    MUST(MPI_Allreduce(MPI_IN_PLACE, &told, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD));
    return told;
}

REPRODUCER(write_all_refused)
{
    static int data[COUNT];
    MPI_Status status;
    need_ranks(3);
    MPI_File file = open_marked_file(0, 0).handle;
    /* Half of rank 0's data fits. */
    MPI_Offset offset = REFUSED_OFFSET + (2 * world_rank - 1) * (MPI_Offset)sizeof data / 2;
    refuse_far_writes();
    expect_workaround(
        anyone_is_told(MPI_File_write_at(file, offset, data, COUNT, MPI_INT, &status), &status));
    reach_defect();
    bool told =
        anyone_is_told(MPI_File_write_at_all(file, offset, data, COUNT, MPI_INT, &status), &status);
    told |= MPI_File_sync(file) != MPI_SUCCESS;
    told |= MPI_File_close(&file) != MPI_SUCCESS;
    expect(told, "data was lost, and every call succeeded");
}
