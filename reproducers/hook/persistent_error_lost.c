/* SPDX-License-Identifier: BSD-3-Clause */
/* Every call that completes a persistent request reports its error. */
#include "reproducers/hook/lib/completions.h"

static void fail_in_each_way(void)
{
    reach_defect();
    for (int early = 1; early >= 0; early--)
        for (enum completion way = 0; way < BY_WAIT; way++) {
            expect_to_survive_failure(way, true, early);
            expect_to_survive_failure(way, false, early);
        }
}

REPRODUCER(persistent_error_lost)
{
    fail_in_each_way();
}

REPRODUCER_STARTED(persistent_error_with_threads, WITH_THREADS)
{
    fail_in_each_way();
}
