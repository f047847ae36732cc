/* SPDX-License-Identifier: BSD-3-Clause */
/* The links that btl/tcp has paired with a peer, and what is known about them. */
#ifndef PML_SYNC_LINKS_H
#define PML_SYNC_LINKS_H

#include "common/host/pml_tcp.h"

/* See attempts.h. */
struct attempt {
    enum {
        ATTEMPT_NONE,
        ATTEMPT_PENDING,
        ATTEMPT_CONNECTED,
        ATTEMPT_FAILED
    } state;
    int handle; /* while it is pending or connected */
    uint64_t start;
};

struct link {
    struct peer_links *peer;
    const struct hotfix_tcp_module *module;
    endpoint_t *endpoint;
    union hotfix_address source, destination;
    int destination_interface; /* on the peer's host */
    endpoint_t *way;           /* where its fragments go, once that is decided */
    struct held_fragments *held;
    struct attempt attempt;
};

static inline bool join_same_addresses(const struct link *left, const struct link *right)
{
    return left->module->interface == right->module->interface &&
           hotfix_same_address(&left->destination, &right->destination);
}

/* Who opens the extra links of btl_tcp_links. */
enum opener {
    OPENER_NOT_ASKED,
    BOTH_OPEN,
    PEER_OPENS,
    WE_OPEN
};

struct peer_links {
    opal_process_name_t name;
    const struct hotfix_tcp_peer *stock; /* btl/tcp's record, with the peer's addresses */
    struct judgement *judgement;
    enum opener opener;
    int link_count;
    struct link links[];
};

/* From best to worst. */
enum link_fault {
    LINK_GOOD,
    LINK_UNTRIED,   /* nothing speaks against it, and no connection has been made over it */
    LINK_IN_DOUBT,  /* only a probe can tell */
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
    bool has_stalled;             /* it came into doubt because a connection stalled or failed */
};

/* A verdict for each link. It serves all processes of a host to which the routes are the same. */
struct judgement {
    opal_process_name_t probed;
    bool is_personal; /* that process may have ended, so the verdicts hold for no other */
    struct link_verdict verdicts[];
};

static inline const struct link_verdict *verdict_on(const struct link *link)
{
    return &link->peer->judgement->verdicts[link - link->peer->links];
}

#endif
