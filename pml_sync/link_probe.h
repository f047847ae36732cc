/* Settles the verdicts that are in doubt. Nothing here waits. It needs the links' lock. */
#ifndef PML_SYNC_LINK_PROBE_H
#define PML_SYNC_LINK_PROBE_H

#include "pml_sync/links.h"

/* If any link of the peer's judgement is in doubt, tries all that have no fault, at once. */
void start_probes(const struct peer_links *peer);

/* Enters what has come in, and what has stayed silent too long. */
void advance_probes(void);

bool any_probe_is_out(void);

void stop_probes(void);

#endif
