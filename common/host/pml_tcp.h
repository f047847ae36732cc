/* What btl/tcp keeps to itself: its modules' interfaces, its endpoints, and the addresses that a
 * process publishes. It has one module for each interface and link, and pairs each module with one
 * address of each peer. That pair is an endpoint, which connects when it is first used. */
#ifndef HOTFIX_HOST_PML_TCP_H
#define HOTFIX_HOST_PML_TCP_H

#include "common/host/headers.h"

#include <net/if.h>
#include <netinet/in.h>

union hotfix_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

struct hotfix_tcp_address {
    union hotfix_address address; /* with the port on which the process listens */
    int interface;                /* the kernel's index, on that process's host */
};

struct hotfix_tcp_module {
    mca_btl_base_module_t *btl;
    int interface;
    char name[IF_NAMESIZE];
};

/* The start of an endpoint, which is the same in all of 4.1 and 5.0. */
struct hotfix_tcp_endpoint {
    opal_list_item_t super;
    mca_btl_base_module_t *btl;
    const struct {
        opal_list_item_t super;
        opal_proc_t *process;
    } * peer;
    const void *address;
    volatile int socket;
};

/* Whether it is connected or connecting, on either side's initiative. */
static inline bool hotfix_tcp_has_socket(const struct mca_btl_base_endpoint_t *endpoint)
{
    return ((const struct hotfix_tcp_endpoint *)endpoint)->socket >= 0;
}

/* NULL if the endpoint does not look like one of `btl`. */
opal_proc_t *hotfix_tcp_peer(const mca_btl_base_module_t *btl,
                             const struct mca_btl_base_endpoint_t *endpoint);

/* These two return an allocated array, or NULL and a count of 0. */
struct hotfix_tcp_module *hotfix_tcp_modules(int *count);
struct hotfix_tcp_address *hotfix_tcp_published(opal_process_name_t process, int *count);

/* Whether an endpoint connects to this address. */
bool hotfix_tcp_leads_to(const struct mca_btl_base_endpoint_t *endpoint,
                         const union hotfix_address *address);

/* The address from which a module connects, where it stores it, or NULL if it is not found. Its
 * family is 0 if the module leaves the choice to the kernel. */
union hotfix_address *hotfix_tcp_source(const struct hotfix_tcp_module *module, int family);

/* A directory that this job's processes on this host share and the runtime removes, or NULL. */
const char *hotfix_job_directory(void);

#endif
