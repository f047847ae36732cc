/* SPDX-License-Identifier: BSD-3-Clause */
/* A buffer or an array of size 0 may be a null pointer. */
#include "reproducers/harness.h"
#include "reproducers/hook/lib/widths.h"

REPRODUCER(null_empty_buffers)
{
    count_type position = 0;
    int word = 1;
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    reach_defect();
    MUST(MPI_Pack(NULL, 0, MPI_INT, NULL, 0, &position, MPI_COMM_SELF));
    MUST(MPI_Unpack(NULL, 0, &position, NULL, 0, MPI_INT, MPI_COMM_SELF));
    EXPECT_EQUAL(position, 0);
    MUST(MPI_Startall(0, NULL));
    expect(MPI_Pack(&word, 1, MPI_INT, NULL, 0, &position, MPI_COMM_SELF) != MPI_SUCCESS,
           "an int was packed into no room");
}
