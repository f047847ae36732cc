/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Comm_create_from_group works while another thread is inside MPI. The constructor's own
 * messages come early then, by chance or under the injector.
 *
 * Arguments: rounds; "inter" adds MPI_Intercomm_create_from_groups. */
#include "reproducers/pml/lib/constructors.h"

#if OMPI_MAJOR_VERSION >= 5

static void try_from_groups(MPI_Group group, int round)
{
    char tag[32];
    MPI_Comm comm;
    snprintf(tag, sizeof tag, "round %d", round);
    MUST(MPI_Comm_create_from_group(group, tag, MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
    exchange_first_messages(comm, "from_group", round);
    MPI_Comm_free(&comm);
    if (!has_argument("inter"))
        return;
    MPI_Group sides[2];
    MPI_Group_incl(group, 1, (int[]){0}, &sides[0]);
    MPI_Group_excl(group, 1, (int[]){0}, &sides[1]);
    MUST(MPI_Intercomm_create_from_groups(sides[world_rank != 0], 0, sides[world_rank == 0], 0, tag,
                                          MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm));
    exchange_first_messages(comm, "from_groups", round);
    MPI_Comm_free(&comm);
    MPI_Group_free(&sides[0]);
    MPI_Group_free(&sides[1]);
}

static void make_from_groups(void)
{
    MPI_Group everyone;
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    setenv("EARLY_ARMED", "1", 1);
    reach_defect();
    for (int round = 0; round < number_argument(0, 100); round++)
        try_from_groups(everyone, round);
    MPI_Group_free(&everyone);
}

/* Each session starts and ends the whole library. */
REPRODUCER_STARTED(from_group_in_sessions, WITHOUT_MPI)
{
    setenv("EARLY_ARMED", "1", 1);
    for (int round = 0; round < 3; round++) {
        MPI_Session session;
        MPI_Group everyone;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
        MPI_Group_from_session_pset(session, "mpi://WORLD", &everyone);
        MPI_Group_rank(everyone, &world_rank);
        try_from_groups(everyone, round);
        MPI_Group_free(&everyone);
        alarm(0);
        MPI_Session_finalize(&session);
    }
}

#else

static void make_from_groups(void)
{
    give_up("this MPI lacks MPI_Comm_create_from_group");
}

#endif

REPRODUCER_STARTED(early_group_message, WITH_THREADS)
{
    beside_a_polling_thread(make_from_groups);
}
