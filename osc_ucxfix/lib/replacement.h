/* SPDX-License-Identifier: BSD-3-Clause */
/* For the fixes that put a window of our own in place of stock's. */
#ifndef OSC_UCXFIX_REPLACEMENT_H
#define OSC_UCXFIX_REPLACEMENT_H

#include "osc_ucxfix/lib/own_window/own_window.h"

/* Their arm function, if the window needs UCP. */
static inline const char *require_ucp(void)
{
    return OWN_HAS_UCP ? NULL : "the plugins were built without UCX's headers";
}

/* Returns `failure` on all ranks if one cannot make it. */
static inline int replace_with_own(struct window *window, const struct creation *new,
                                   enum hotfix_id fix, int failure)
{
    if (own_create(window, new, window->component == STOCK_UCX || window->ranks > 1) == MPI_SUCCESS)
        return MPI_SUCCESS;
    if (window->rank == 0)
        hotfix_say("%s: a rank could not start UCP or get memory, so a window %s",
                   hotfix_catalogue[fix].id,
                   failure == OPAL_ERR_TAKE_NEXT_OPTION ? "is left to stock" : "cannot be made");
    return failure;
}

#endif
