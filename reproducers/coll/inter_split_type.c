/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Comm_split_type takes an intercommunicator too. */
#include "reproducers/harness.h"

REPRODUCER(inter_split_type)
{
    MPI_Comm inter = split_intercomm(2), near;
    int peers, near_peers;
    reach_defect();
    MUST(MPI_Comm_split_type(inter, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &near));
    MPI_Comm_remote_size(inter, &peers);
    MPI_Comm_remote_size(near, &near_peers);
    EXPECT_EQUAL(near_peers, peers);
}
