/* SPDX-License-Identifier: BSD-3-Clause */
/* One session, from its start to its end. */
#ifndef REPRODUCERS_HOOK_LIB_SESSIONS_H
#define REPRODUCERS_HOOK_LIB_SESSIONS_H

#include "reproducers/harness.h"

/* It sets world_rank, and reaches the defect just before it ends. */
static inline void communicate_in_a_session(void)
{
#ifdef MPI_SESSION_NULL
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    int sum = 1;
    MUST(MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session));
    MUST(MPI_Group_from_session_pset(session, "mpi://WORLD", &group));
    MUST(MPI_Comm_create_from_group(group, "again", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
    MPI_Comm_rank(comm, &world_rank);
    MPI_Comm_size(comm, &world_size);
    reach_defect();
    MUST(MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm));
    EXPECT_EQUAL(sum, world_size);
    MPI_Group_free(&group);
    MPI_Comm_free(&comm);
    MUST(MPI_Session_finalize(&session));
#else
    give_up("this MPI has no sessions");
#endif
}

#endif
