/* SPDX-License-Identifier: BSD-3-Clause */
/* Settles the verdicts that are in doubt. Nothing here waits. It needs the links' lock. */
#ifndef PML_SYNC_PROBES_H
#define PML_SYNC_PROBES_H

#include "pml_sync/lib/tcp/links.h"

/* If any link of the peer's judgement is in doubt, tries all that have no fault, at once. With
 * `needs_answer`, all are condemned if none has ever answered within pml_sync_connect_timeout. */
void start_probes(const struct peer_links *peer, bool needs_answer);

bool is_on_trial(const struct peer_links *peer);

/* The milliseconds for which a connection may stay unanswered before it counts as stalled. */
unsigned patience_with(const struct link *link);

/* Enters what has come in, and what has stayed silent too long. */
void advance_probes(void);

bool any_probe_is_out(void);

void stop_probes(void);

#endif
