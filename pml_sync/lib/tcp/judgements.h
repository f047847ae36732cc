/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds out which of the links that btl/tcp has paired with a peer can carry a connection. */
#ifndef PML_SYNC_JUDGEMENTS_H
#define PML_SYNC_JUDGEMENTS_H

#include "pml_sync/lib/tcp/links.h"
#include "pml_sync/lib/tcp/routes.h"

/* What the fixes that repair have asked for, when they were armed. */
extern struct link_checks {
    /* If it is not NULL, it gives a first verdict on each link. */
    void (*examine)(const struct peer_links *peer, const struct route *routes,
                    struct link_verdict *verdicts);
    bool follows_attempts;  /* over the links that have an alternative */
    bool follows_only_link; /* too, so that the user hears if it is closed */
} link_checks;

/* Gives the peer a judgement that holds for it, unless memory is short. Links that it leaves in
 * doubt are being probed. */
void judge_links(struct peer_links *peer);

void forget_judgements(void);

#endif
