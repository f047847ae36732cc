/* What the user is told about links. */
#ifndef PML_SYNC_LINK_MESSAGES_H
#define PML_SYNC_LINK_MESSAGES_H

#include "pml_sync/link_judge.h"

/* Once for each interface of this host. */
void report_bad_link(const struct peer_links *peer, const struct link *link);

/* Once for each peer. */
void report_no_link(const struct peer_links *peer);

#endif
