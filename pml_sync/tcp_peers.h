/* btl/tcp's modules, and the links that it has paired with a peer. */
#ifndef PML_SYNC_TCP_PEERS_H
#define PML_SYNC_TCP_PEERS_H

#include "pml_sync/link_judge.h"

/* The first call of a session must come from a start function. */
const struct hotfix_tcp_module *tcp_modules(int *count);
void forget_tcp_modules(void);

/* Finds the links to the process at the other end of `endpoint`, and returns the endpoint's own,
 * or NULL if that cannot be made out. Either way, release_peer_links must follow. */
const struct link *find_peer_links(const struct mca_btl_base_endpoint_t *endpoint,
                                   struct peer_links *peer);
void release_peer_links(struct peer_links *peer);

#endif
