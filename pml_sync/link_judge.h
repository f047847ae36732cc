/* Finds out which of the links that btl/tcp has paired with a peer can carry a connection. */
#ifndef PML_SYNC_LINK_JUDGE_H
#define PML_SYNC_LINK_JUDGE_H

#include "pml_sync/links.h"

/* Gives the peer a judgement that holds for it, unless memory is short. Links that it leaves in
 * doubt are being probed. */
void judge_links(struct peer_links *peer);

void forget_judgements(void);

#endif
