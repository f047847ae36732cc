/* SPDX-License-Identifier: BSD-3-Clause */
/* Every byte that is attached to a dynamic window is reachable. osc/rdma registers whole pages. */
#include "reproducers/osc/lib/regions.h"

REPRODUCER(rdma_dynamic_regions)
{
    use_unusual_regions(BY_PAGE);
}
