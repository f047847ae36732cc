#ifndef PML_SYNC_LINK_PROBE_H
#define PML_SYNC_LINK_PROBE_H

#include "pml_sync/link_judge.h"

/* Tries the links that have no fault yet, all at once, and notes those that fail or stay silent.
 * Returns whether any answered, for which it waits up to `timeout_ms`. */
bool probe_links(struct link *links, int count, long long timeout_ms);

#endif
