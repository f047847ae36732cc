/* SPDX-License-Identifier: BSD-3-Clause */
/* If the system refuses a nonblocking write, the wait reports it. Stock looks for the error handler
 * in the request's file, which ompio never sets. */
#include "reproducers/known/lib/files.h"
#include "reproducers/known/lib/workaround.h"

static bool is_told(int result, const MPI_Status *status)
{
    return result != MPI_SUCCESS || count_of(status, MPI_INT) != 1;
}

REPRODUCER(iwrite_refused)
{
    int data = 0;
    MPI_Status status;
    MPI_Request request;
    MPI_File file = open_marked_file(0, 0).handle;
    refuse_far_writes();
    expect_workaround(
        is_told(MPI_File_write_at(file, REFUSED_OFFSET, &data, 1, MPI_INT, &status), &status));
    reach_defect();
    int result = MPI_File_iwrite_at(file, REFUSED_OFFSET, &data, 1, MPI_INT, &request);
    if (result == MPI_SUCCESS)
        result = MPI_Wait(&request, &status);
    MUST(MPI_File_close(&file));
    expect(is_told(result, &status), "nothing was written, and the write succeeded");
}
