/* SPDX-License-Identifier: BSD-3-Clause */
/* A window may be made on MPI_COMM_SELF. Arguments: flavors. */
#include "reproducers/osc/lib/exchange.h"

REPRODUCER(rma_single_process)
{
    reach_defect();
    exchange_on(MPI_COMM_SELF);
}
