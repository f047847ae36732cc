/* SPDX-License-Identifier: BSD-3-Clause */
/* With btl_tcp_links above 1, two processes that connect to each other at once hang in two ways.
 *
 * mca_btl_tcp_proc_accept gives an incoming connection to any link that is free, so a message may
 * arrive on an extra link, over which mca_pml_ob1_recv_request_ack_send will not acknowledge it. We
 * tell ob1 that it came over the first.
 *
 * If no link is free, btl/tcp keeps the connection of the lower name, but only on the last link.
 * On the others both are refused, and what was queued on them is never sent. So the higher name
 * opens only the last link, and uses it in place of those that are not open. The lower name opens
 * one more with each long message, so that all come into use.
 *
 * Upstream: no report found. */
#include "common/findings.h"
#include "common/host/runtime.h"
#include "common/host/variables.h"
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/tcp/peers.h"

#include <stdlib.h>

/* Published by each process that has this fix. */
static const char key[] = "hotfix.links";

static mca_btl_base_module_send_fn_t next_send;
static mca_btl_base_module_recv_cb_fn_t next_receivers[HOTFIX_TAG_LIMIT];

/* Peers that have seen the key rely on this, even if the fix stands down later. */
static bool redirects_arrivals;

/* A peer without this fix would fail to acknowledge what we move to an extra link. */
static enum opener opener_of(struct peer_links *peer)
{
    if (peer->opener != OPENER_NOT_ASKED)
        return peer->opener;
    char *sign = hotfix_runtime_fetch_if_published(peer->name, key);
    bool is_lower = opal_compare_proc(peer->name, hotfix_runtime_self()) < 0;
    peer->opener = !sign ? BOTH_OPEN : is_lower ? PEER_OPENS : WE_OPEN;
    free(sign);
    return peer->opener;
}

static endpoint_t *choose(const struct link *wanted, bool starts_long_message)
{
    struct peer_links *peer = wanted->peer;
    enum opener opener = opener_of(peer);
    endpoint_t *chosen = wanted->endpoint;
    bool takes_last = opener == PEER_OPENS && !hotfix_tcp_has_socket(chosen);
    bool opens_next = opener == WE_OPEN && starts_long_message;
    for (const struct link *link = peer->links; link < peer->links + peer->link_count; link++) {
        if (!join_same_addresses(link, wanted))
            continue;
        if (takes_last)
            chosen = link->endpoint;
        else if (opens_next && !hotfix_tcp_has_socket(link->endpoint))
            return link->endpoint;
    }
    return chosen;
}

/* It goes wrong only if the peer connects at the same moment. */
RARELY_CALLED static int connect_and_send(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                                          mca_btl_base_descriptor_t *descriptor,
                                          mca_btl_base_tag_t tag)
{
    RECORD_FINDING(FIX_tcp_crossed_links, HOTFIX_EXPOSED, "a new connection, of several on a link");
    return next_send(btl, endpoint, descriptor, tag);
}

static int send_as_chosen(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                          mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    return hotfix_tcp_has_socket(endpoint) ? next_send(btl, endpoint, descriptor, tag)
                                           : connect_and_send(btl, endpoint, descriptor, tag);
}

__attribute__((noinline)) static int choose_and_send(mca_btl_base_module_t *btl, endpoint_t *wanted,
                                                     mca_btl_base_descriptor_t *descriptor,
                                                     mca_btl_base_tag_t tag)
{
    lock_links();
    const struct link *link = link_of(wanted);
    endpoint_t *chosen = link ? choose(link, tag == HOTFIX_TAG_RENDEZVOUS) : wanted;
    unlock_links();
    if (chosen != wanted)
        count_repair(FIX_tcp_crossed_links);
    return send_as_chosen(btl, chosen, descriptor, tag);
}

static int send_in_turn(mca_btl_base_module_t *btl, endpoint_t *wanted,
                        mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    return tag != HOTFIX_TAG_RENDEZVOUS && hotfix_tcp_has_socket(wanted)
               ? next_send(btl, wanted, descriptor, tag)
               : choose_and_send(btl, wanted, descriptor, tag);
}

static mca_btl_base_module_t *first_link_of(mca_btl_base_module_t *btl)
{
    const struct hotfix_tcp_module *first = tcp_modules;
    for (int i = 0; i < tcp_module_count; i++) {
        if (tcp_modules[i].interface != first->interface)
            first = &tcp_modules[i];
        if (tcp_modules[i].btl == btl)
            return first->btl;
    }
    return btl;
}

/* Stock sends the acknowledgement after all if some other send of this process completes. */
static void receive_as_over_first(mca_btl_base_module_t *btl, HOTFIX_ARRIVAL_PARAMETERS)
{
    mca_btl_base_module_t *first = first_link_of(btl);
    if (first != btl) {
        RECORD_FINDING(FIX_tcp_crossed_links, HOTFIX_EXPOSED,
                       "a message to acknowledge, over an extra connection");
        count_repair(FIX_tcp_crossed_links);
        btl = redirects_arrivals ? first : btl;
    }
    next_receivers[HOTFIX_ARRIVAL_TAG](btl, HOTFIX_ARRIVAL_ARGUMENTS);
}

static const char *why_unused(unsigned components)
{
    (void)components;
    const unsigned *links =
        hotfix_storage_as(hotfix_variable("btl_tcp_links"), MCA_BASE_VAR_TYPE_UNSIGNED_INT);
    return links && *links > 1 ? NULL : "btl_tcp_links is 1";
}

/* A process that is going to stand down promises nothing. */
static void announce(void)
{
    struct hotfix_tcp_module *modules = NULL;
    int count;
    if (!why_unused(BTL_TCP) && !hotfix_tcp_modules(&modules, &count))
        hotfix_runtime_publish(key, "", 1);
    free(modules);
}

static const char *arm(void)
{
    redirects_arrivals = hotfix_is_on(FIX_tcp_crossed_links);
    return NULL;
}

static const struct pml_hook hooks[] = {
    {TCP_HOOK(btl_send, next_send, send_in_turn, send_as_chosen)},
    {ARRIVAL_HOOK(HOTFIX_TAG_RENDEZVOUS, next_receivers, receive_as_over_first,
                  receive_as_over_first)},
    {ARRIVAL_HOOK(HOTFIX_TAG_EXTENDED, next_receivers, receive_as_over_first,
                  receive_as_over_first)},
    {0}};

/* It is inner, so that it sees what has been diverted from a bad link. */
const struct pml_fix tcp_crossed_links_fix = {{FIX_tcp_crossed_links, .arm = arm},
                                              .components = BTL_TCP,
                                              .why_unused = why_unused,
                                              .announce = announce,
                                              .layer = LAYER_INNER,
                                              .hooks = hooks};
