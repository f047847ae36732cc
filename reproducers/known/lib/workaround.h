/* SPDX-License-Identifier: BSD-3-Clause */
/* Where a program can avoid a known defect, its reproducer does so first. The same job then shows
 * that the workaround works, and that the defect is still there. */
#ifndef REPRODUCERS_KNOWN_LIB_WORKAROUND_H
#define REPRODUCERS_KNOWN_LIB_WORKAROUND_H

#include "reproducers/harness.h"

static inline void expect_workaround(bool works)
{
    if (!works)
        give_up("the workaround does not work");
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}

#endif
