/* SPDX-License-Identifier: BSD-3-Clause */
/* No update is lost, on any component.
 * lib/contention.h describes the arguments. */
#include "reproducers/osc/lib/contention.h"

REPRODUCER(contended_updates)
{
    contend_for_counters();
}
