/* SPDX-License-Identifier: BSD-3-Clause */
/* A dynamic window takes thousands of regions. */
#include "reproducers/osc/lib/regions.h"

REPRODUCER(rdma_attach_limit)
{
    use_many_regions(4096, PAGE, false);
}
