/* SPDX-License-Identifier: BSD-3-Clause */
/* What the fixes share that follow a request to its end. */
#ifndef PML_SYNC_REQUESTS_H
#define PML_SYNC_REQUESTS_H

#include "common/host/headers.h"
#include "common/host/patch.h"

/* Puts `ours` in front of a function of one request. A recycled request may have it already. */
#define HOOK_REQUEST(field, next, ours) \
    ((field) == (ours) ? (void)0 : ((next) = (field), HOTFIX_WRITE(field, ours)))

static inline int references_to(const ompi_communicator_t *comm)
{
    return comm->super.s_base.obj_reference_count;
}

/* If it is not NULL, the fix that follows pml/ucx's requests calls it when one that has failed is
 * freed after its communicator. The argument is NULL if the communicator is gone already. */
extern void (*on_failure_after_free)(ompi_communicator_t *comm);

#endif
