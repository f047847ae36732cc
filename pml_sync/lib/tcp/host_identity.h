/* SPDX-License-Identifier: BSD-3-Clause */
/* Where a peer runs. The runtime does not always know that of another job's process, and equal
 * addresses do not prove it, so each process publishes its network stack and its host's name. */
#ifndef PML_SYNC_HOST_IDENTITY_H
#define PML_SYNC_HOST_IDENTITY_H

#include "common/host/headers.h"

void publish_host_identity(void);

/* Allocated, or NULL. */
char *host_name_of(opal_process_name_t peer);

/* Known if its host's name and its network stack are both ours, or both differ. */
enum whereabouts {
    NOT_KNOWN,
    HERE,
    ELSEWHERE
};

enum whereabouts whereabouts_of(opal_process_name_t peer);

#endif
