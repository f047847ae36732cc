/* SPDX-License-Identifier: BSD-3-Clause */
/* A window can be made on any intracommunicator. On 4.1 only osc/pt2pt and osc/ucx work over TCP,
 * and some sites exclude both. Arguments: flavors. */
#include "reproducers/osc/lib/exchange.h"

static void exchange_on_world(void)
{
    need_ranks(2);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    reach_defect();
    exchange_on(MPI_COMM_WORLD);
}

REPRODUCER(window_without_component)
{
    exchange_on_world();
}

REPRODUCER_STARTED(threads_without_component, WITH_THREADS)
{
    exchange_on_world();
}
