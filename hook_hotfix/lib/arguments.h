/* SPDX-License-Identifier: BSD-3-Clause */
/* For the fixes of bindings that reject valid arguments. */
#ifndef HOOK_HOTFIX_ARGUMENTS_H
#define HOOK_HOTFIX_ARGUMENTS_H

#include "hook_hotfix/lib/descriptor.h"
#include "series_bindings.h"

#include "ompi/runtime/params.h"

/* A COUNTED_HOOK of a collective's persistent form, whose name differs by series. */
#define PERSISTENT_HOOK(Name, next, ours) COUNTED_HOOK(HOTFIX_PERSISTENT(Name), next, ours)

/* Records that the binding would reject `what`, and returns whether to repair the call. With
 * mpi_param_check=0 the bindings reject nothing. */
RARELY_CALLED __attribute__((unused)) static bool repairs_rejection(enum hotfix_id fix,
                                                                    const char *what)
{
    if (!ompi_mpi_param_check)
        return false;
    RECORD_FINDING(fix, HOTFIX_HIT, "%s", what);
    return count_repair(fix);
}

/* An address to pass for an array or a buffer of which nothing is read or written. */
static inline void *empty_array(void)
{
    static MPI_Aint nothing;
    return &nothing;
}

#endif
