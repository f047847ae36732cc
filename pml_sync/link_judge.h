/* Finds out which of the links that btl/tcp has paired with a peer can carry a connection. */
#ifndef PML_SYNC_LINK_JUDGE_H
#define PML_SYNC_LINK_JUDGE_H

#include "common/host/pml_tcp.h"

enum link_fault {
    LINK_GOOD,
    LINK_DETOUR,    /* answers, but starts on a bridge that leads elsewhere and may masquerade */
    LINK_SHARED,    /* the two hosts have one of its addresses in common */
    LINK_REWRITTEN, /* its connections arrive from another address */
    LINK_NO_ROUTE,
    LINK_FAILED, /* a probe ended in an error */
    LINK_SILENT  /* a probe got no answer */
};

struct link_verdict {
    enum link_fault fault;
    int error;
    union hotfix_address address; /* the one that is shared, or that the source became */
};

struct link {
    const struct hotfix_tcp_module *module;
    struct mca_btl_base_endpoint_t *endpoint;
    union hotfix_address source, destination;
    struct link_verdict verdict;
    bool doubtful; /* has a route, but only by way of another interface */
};

struct peer_links {
    opal_process_name_t name;
    struct hotfix_tcp_address *published;
    int published_count;
    struct link *links;
    int link_count;
};

/* Fills in the verdicts. It may wait for probes, but never for the peer process. */
void judge_links(struct peer_links *peer);

#endif
