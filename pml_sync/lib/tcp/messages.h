/* SPDX-License-Identifier: BSD-3-Clause */
/* What the user is told about links. A job's processes on a host say each thing once between them,
 * through a file in its session directory. It needs the links' lock. */
#ifndef PML_SYNC_MESSAGES_H
#define PML_SYNC_MESSAGES_H

#include "common/catalogue.h"
#include "pml_sync/lib/tcp/links.h"

/* Enters a hit or an exposure, for a link that a message is meant for. It prints nothing. */
void record_bad_link(enum hotfix_id fix, const struct link *link,
                     const struct link_verdict *verdict);

/* Once for each interface of this host. */
void report_bad_link(const struct link *link);

/* Once for this host. */
void report_no_link(const struct peer_links *peer);

void forget_reports(void);

#endif
