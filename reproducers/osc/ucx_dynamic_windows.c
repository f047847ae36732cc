/* SPDX-License-Identifier: BSD-3-Clause */
/* Every byte that is attached to a dynamic window is reachable, and no other. */
#include "reproducers/osc/lib/regions.h"

REPRODUCER(ucx_dynamic_windows)
{
    use_unusual_regions(BY_BYTE);
}
