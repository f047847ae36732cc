/* btl/tcp's modules, and the map from its endpoints to their links. */
#ifndef PML_SYNC_TCP_PEERS_H
#define PML_SYNC_TCP_PEERS_H

#include "pml_sync/links.h"

/* The first call of a session must come from a start function. */
const struct hotfix_tcp_module *tcp_modules(int *count);
void forget_tcp_peers(void);

/* One lock guards the map, the links and their judgements. It is never held while btl/tcp sends,
 * nor across a wait for another process. */
void lock_links(void);
void unlock_links(void);

/* NULL if the endpoint cannot be made out. A link lasts until btl/tcp forgets its peer. */
struct link *link_of(endpoint_t *endpoint);

#endif
