/* SPDX-License-Identifier: BSD-3-Clause */
/* Links, and the notices that travel on them. */
#ifndef HOOK_HOTFIX_PARTITIONED_LINKS_H
#define HOOK_HOTFIX_PARTITIONED_LINKS_H

#include "hook_hotfix/fixes/partitioned/records.h"

extern TAILQ_HEAD(links, link) all_links;

/* Finds or makes it. NULL if memory is short. */
struct link *open_link(ompi_communicator_t *comm, int peer);

/* Ends the link unless it has a user or a listener. */
void close_if_unused(struct link *link);

void send_notice(struct link *link, struct notice notice);

/* Posts the receive for the peer's next notice, unless it is posted. */
void listen_on(struct link *link);

/* Whether that notice is in link->arrived. The link listens until stop_listening. */
bool has_notice(struct link *link);
void stop_listening(struct link *link);

/* A peer whose notice has come although no link listens to it, or MPI_ANY_SOURCE. */
int unheard_peer(ompi_communicator_t *comm);

bool notices_are_awaited(void);
bool notices_are_leaving(void);

/* Frees the notices that have left, and with `all` gives up the others. */
void forget_sent_notices(bool all);

#endif
