/* SPDX-License-Identifier: BSD-3-Clause */
/* What btl/tcp keeps to itself: its modules' interfaces, its endpoints, and its peers' addresses.
 * It has one module for each interface and link, and pairs each module with one address of each
 * peer. That pair is an endpoint, which connects when it is first used. */
#ifndef HOTFIX_HOST_PML_TCP_H
#define HOTFIX_HOST_PML_TCP_H

#include "common/host/headers.h"

#include <net/if.h>
#include <netinet/in.h>

typedef struct mca_btl_base_endpoint_t endpoint_t;

union hotfix_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* It ignores the ports. */
static inline bool hotfix_same_address(const union hotfix_address *left,
                                       const union hotfix_address *right)
{
    if (left->any.sa_family != right->any.sa_family)
        return false;
    if (left->any.sa_family == AF_INET)
        return left->v4.sin_addr.s_addr == right->v4.sin_addr.s_addr;
    return IN6_ARE_ADDR_EQUAL(&left->v6.sin6_addr, &right->v6.sin6_addr);
}

struct hotfix_tcp_module {
    mca_btl_base_module_t *btl;
    int interface; /* the kernel's index */
    char name[IF_NAMESIZE];
};

/* The start of mca_btl_tcp_proc_t (btl_tcp_proc.h, 4.1.4 and 5.0.10). */
struct hotfix_tcp_peer {
    opal_list_item_t super;
    opal_proc_t *process;
    const char *addresses;
    size_t address_count;
    endpoint_t *const *endpoints;
    size_t endpoint_count;
};

/* The start of mca_btl_base_endpoint_t (btl_tcp_endpoint.h, 4.1.4 and 5.0.10). */
struct hotfix_tcp_endpoint {
    opal_list_item_t super;
    mca_btl_base_module_t *btl;
    const struct hotfix_tcp_peer *peer;
    const char *address;
    volatile int socket;
};

/* Whether it is connected or connecting, on either side's initiative. */
static inline bool hotfix_tcp_has_socket(const endpoint_t *endpoint)
{
    return ((const struct hotfix_tcp_endpoint *)endpoint)->socket >= 0;
}

bool hotfix_is_tcp(const mca_btl_base_module_t *btl);

/* Ask only while ob1 is loaded. */
bool hotfix_tcp_is_in_use(void);

/* Makes an array of the modules, which the caller frees. Returns NULL, or why it cannot. */
const char *hotfix_tcp_modules(struct hotfix_tcp_module **modules, int *count);

/* NULL if the endpoint or its peer does not look as expected. Ask after hotfix_tcp_modules. */
const struct hotfix_tcp_peer *hotfix_tcp_peer(const endpoint_t *endpoint);

/* The endpoint with which `btl` reaches the peer, or NULL. `destination` is the index of the peer's
 * address to which it connects. */
endpoint_t *hotfix_tcp_endpoint(const struct hotfix_tcp_peer *peer,
                                const mca_btl_base_module_t *btl, size_t *destination);

struct hotfix_tcp_address {
    union hotfix_address address; /* with the port on which the peer listens */
    int interface;                /* the kernel's index, on the peer's host */
};

/* One of the addresses that a peer has published. */
struct hotfix_tcp_address hotfix_tcp_address(const struct hotfix_tcp_peer *peer, size_t index);

/* The address from which a module connects, where it stores it, or NULL if it has none for this
 * family. The family in the result is 0 if the module leaves the choice to the kernel. */
union hotfix_address *hotfix_tcp_source(const struct hotfix_tcp_module *module, int family);

/* A directory that this job's processes on this host share and the runtime removes, or NULL. */
const char *hotfix_job_directory(void);

#endif
