/* MPI_Compare_and_swap is atomic against the other accumulates.
 * lib/contention.h describes the arguments. */
#include "reproducers/osc/lib/contention.h"

REPRODUCER(rdma_swap_lock)
{
    contend_for_counters();
}
