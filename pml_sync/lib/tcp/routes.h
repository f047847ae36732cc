/* SPDX-License-Identifier: BSD-3-Clause */
/* What the kernel would do with a connection of btl/tcp's. Routing rules may select by protocol,
 * source address, port and user, so the question has them all. */
#ifndef PML_SYNC_ROUTES_H
#define PML_SYNC_ROUTES_H

#include "common/host/pml_tcp.h"

struct route {
    int error;     /* with which btl/tcp's bind or connect would fail, or 0 */
    int interface; /* by which the connection would leave, or 0 if that is not known */
    bool is_local; /* it would end on this host */
};

struct route find_route(const union hotfix_address *source,
                        const union hotfix_address *destination);

/* The same, but it tries a socket only to confirm that there is no route. So it sends nothing
 * whatever the host's settings, and misses what only a socket meets. */
struct route look_up_route(const union hotfix_address *source,
                           const union hotfix_address *destination);

#endif
