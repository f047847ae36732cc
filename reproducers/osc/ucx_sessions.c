/* SPDX-License-Identifier: BSD-3-Clause */
/* A window may be made on a communicator of the Sessions model. Arguments: flavors. */
#include "reproducers/osc/lib/exchange.h"

REPRODUCER_STARTED(ucx_sessions, WITHOUT_MPI)
{
#ifdef MPI_SESSION_NULL
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm, part;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    MUST(MPI_Group_from_session_pset(session, "mpi://WORLD", &group));
    MUST(MPI_Comm_create_from_group(group, "window", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
    MPI_Comm_rank(comm, &world_rank);
    reach_defect();
    exchange_on(comm);
    MUST(MPI_Comm_split(comm, world_rank == 1, -world_rank, &part));
    exchange_on(part);
    MPI_Comm_free(&part);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    MUST(MPI_Session_finalize(&session));
#else
    give_up("this MPI has no sessions");
#endif
}
