/* SPDX-License-Identifier: BSD-3-Clause */
/* An MPI_Info may be made before the first session, and freed after the last. */
#include "reproducers/hook/lib/sessions.h"

REPRODUCER_STARTED(info_outlives_session, WITHOUT_MPI)
{
    MPI_Info info;
    MPI_Info_create(&info);
    communicate_in_a_session();
    communicate_in_a_session();
    MUST(MPI_Info_free(&info));
}
