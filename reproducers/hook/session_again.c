/* SPDX-License-Identifier: BSD-3-Clause */
/* A process may start a session after it has ended all earlier ones. */
#include "reproducers/hook/lib/sessions.h"

REPRODUCER_STARTED(session_again, WITHOUT_MPI)
{
    communicate_in_a_session();
    communicate_in_a_session();
}
