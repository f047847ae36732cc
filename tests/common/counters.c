/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads a fix's counter and a parameter through MPI_T, as a site's monitoring would. */
#include "reproducers/harness.h"

static MPI_T_pvar_handle watch(MPI_T_pvar_session session, const char *name)
{
    MPI_T_pvar_handle handle;
    int index, count;
    MUST(MPI_T_pvar_get_index(name, MPI_T_PVAR_CLASS_COUNTER, &index));
    MUST(MPI_T_pvar_handle_alloc(session, index, NULL, &handle, &count));
    EXPECT_EQUAL(count, 1);
    return handle;
}

/* Arguments: the counters that must exist. */
REPRODUCER(counters)
{
    enum {
        CALLS = 3
    };
    MPI_T_pvar_session session;
    int provided, index, sent[8] = {0}, received[8], one = 1, offset = sizeof(int);
    MPI_Datatype type = MPI_INT;
    MUST(MPI_T_init_thread(MPI_THREAD_SINGLE, &provided));
    MUST(MPI_T_cvar_get_index("hotfix_disable", &index));
    MUST(MPI_T_pvar_session_create(&session));
    for (int i = 0; argument(i)[0]; i++)
        watch(session, argument(i));
    MPI_T_pvar_handle repairs = watch(session, "hotfix_self_alltoallw_offsets");

    for (int call = 0; world_rank == 0 && call < CALLS; call++)
        MUST(MPI_Alltoallw(sent, &one, &offset, &type, received, &one, &offset, &type,
                           MPI_COMM_SELF));

    unsigned long long applied;
    MUST(MPI_T_pvar_read(session, repairs, &applied));
    EXPECT_EQUAL(applied, world_rank ? 0 : CALLS);
    MUST(MPI_T_pvar_session_free(&session));
    MUST(MPI_T_finalize());
}
