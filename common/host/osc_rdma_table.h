/* The memory of osc/rdma's table of regions. */
#ifndef HOTFIX_HOST_OSC_RDMA_TABLE_H
#define HOTFIX_HOST_OSC_RDMA_TABLE_H

#include <stdbool.h>

/* The window of `slots` slots that this thread makes next gets pages for its table only as regions
 * fill it. `rdma` is an address in osc/rdma's library. False if that cannot be arranged. */
bool host_begin_sparse_table(const void *rdma, unsigned slots);

void host_end_sparse_table(void);

#endif
