/* SPDX-License-Identifier: BSD-3-Clause */
/* btl/tcp's modules, and the map from its endpoints to their links. */
#ifndef PML_SYNC_TCP_PEERS_H
#define PML_SYNC_TCP_PEERS_H

#include "common/fix_set.h"
#include "pml_sync/lib/tcp/links.h"

extern struct hotfix_tcp_module *tcp_modules;
extern int tcp_module_count;

/* The engine calls this before it arms `fixes`. They stand down if btl/tcp is not as expected. */
void watch_tcp_peers(hotfix_set fixes);
void forget_tcp_peers(void);

/* One lock guards the map, the links and their judgements. It is never held while btl/tcp sends,
 * nor across a wait for another process. */
void lock_links(void);
void unlock_links(void);

/* Needs the lock. NULL if the link must be left to stock. A link lasts until btl/tcp forgets its
 * peer. */
struct link *link_of(endpoint_t *endpoint);

#endif
