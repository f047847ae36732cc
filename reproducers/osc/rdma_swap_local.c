/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Compare_and_swap works on the caller's own rank, and on memory that MPI allocated.
 * lib/contention.h describes the arguments. */
#include "reproducers/osc/lib/contention.h"

REPRODUCER(rdma_swap_local)
{
    contend_for_counters();
}
