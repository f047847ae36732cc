/* SPDX-License-Identifier: BSD-3-Clause */
/* A job on several hosts may spawn another, talk to it and disconnect from it. */
#include "reproducers/harness.h"

REPRODUCER(spawn_across_hosts)
{
    MPI_Comm other;
    int one = 1, heard = 0;
    MPI_Comm_get_parent(&other);
    reach_defect();
    if (other == MPI_COMM_NULL)
        MUST(MPI_Comm_spawn(command_line[0], command_line + 1, world_size, MPI_INFO_NULL, 0,
                            MPI_COMM_WORLD, &other, MPI_ERRCODES_IGNORE));
    MUST(MPI_Allreduce(&one, &heard, 1, MPI_INT, MPI_SUM, other));
    EXPECT_EQUAL(heard, world_size);
    MUST(MPI_Comm_disconnect(&other));
}
