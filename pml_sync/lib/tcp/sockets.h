/* SPDX-License-Identifier: BSD-3-Clause */
/* Questions to the kernel about a path between two addresses. */
#ifndef PML_SYNC_SOCKETS_H
#define PML_SYNC_SOCKETS_H

#include "common/host/pml_tcp.h"

struct address_text {
    char text[INET6_ADDRSTRLEN];
};

/* It leaves the port out. */
struct address_text address_text(const union hotfix_address *address);

/* Whether an interface of this host has the address. */
bool is_local_address(const union hotfix_address *address);

/* Whether an address of this host is a /32, or a /128. */
bool is_alone_in_subnet(const union hotfix_address *own);

/* Whether `other` lies in the subnet that an address of this host has. */
bool is_in_subnet_of(const union hotfix_address *own, const union hotfix_address *other);

/* Whether it is a bridge, as those of containers and virtual machines are. */
bool is_bridge(const char interface[IF_NAMESIZE]);

/* Makes the calls with which btl/tcp connects, but sends nothing. Returns the error that btl/tcp
 * would get, or 0, and completes `source` with what the kernel chose. A source of family 0 leaves
 * the address to the kernel, here and below. */
int rehearse_connecting(union hotfix_address *source, const union hotfix_address *destination);

/* A socket that has begun to connect. Otherwise -1 and errno, which is 0 if it is this process
 * that lacks something, so that nothing is known about the path. */
int start_connecting(const union hotfix_address *source, const union hotfix_address *destination);

/* Of 0 or less where the kernel is to choose. They count only if they are set before connecting. */
struct buffer_sizes {
    int send, receive;
};

int start_connecting_with(struct buffer_sizes sizes, const union hotfix_address *source,
                          const union hotfix_address *destination);

/* Connects to a socket of our own at a local `destination`. True if the connection arrives from
 * another address than `source`, which is then in `seen`. */
bool source_is_rewritten(const union hotfix_address *source,
                         const union hotfix_address *destination, union hotfix_address *seen);

#endif
