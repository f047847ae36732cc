/* SPDX-License-Identifier: BSD-3-Clause */
/* A process's first connection over each link to a host. We begin it as btl/tcp would, and btl/tcp
 * takes it over, so a healthy network sees the same connections as on stock. One that stalls or
 * fails costs no fragment, because btl/tcp has none yet. */
#ifndef PML_SYNC_ATTEMPTS_H
#define PML_SYNC_ATTEMPTS_H

#include "pml_sync/lib/tcp/links.h"

/* If the link's verdict waits for a connection, begins one or looks at it. That may settle the
 * verdict, or start probes. These three need the links' lock. */
void follow_attempt(struct link *link);

/* Offers the link's attempt, if it has one, to this thread's next connection. */
void offer_attempt(struct link *link);

void end_attempt(struct link *link);

/* Closes what was offered and not taken. */
void withdraw_offer(void);

/* For btl/tcp to call in place of connect. */
int connect_or_take_offer(int handle, const struct sockaddr *destination, socklen_t size);

#endif
