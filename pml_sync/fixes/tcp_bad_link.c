/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_btl_tcp_proc_insert pairs interfaces by their addresses alone, ob1 takes turns among the
 * pairs, and a send over one that cannot connect waits for ever. We send it over another link.
 *
 * A link is condemned only on evidence: the kernel's answer to the calls that btl/tcp would make,
 * an address that both hosts have, a connection that arrives from another address, or a probe.
 *
 * Upstream: ompi#6377 and ompi#4963; ompi#12560 has the same symptoms. */
#include "common/findings.h"
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/tcp/host_identity.h"
#include "pml_sync/lib/tcp/judgements.h"
#include "pml_sync/lib/tcp/messages.h"
#include "pml_sync/lib/tcp/peers.h"
#include "pml_sync/lib/tcp/sockets.h"
#include "pml_sync/lib/tcp/steering.h"

/* Names alone do not decide this: containers may have their own on one network, or the reverse.
 * Nor do addresses alone, since a floating one may have left this host after it was published.
 * But to ask for the peer's identity may take a message. */
static bool shares_our_network_stack(const struct peer_links *peer)
{
    size_t local = 0;
    for (size_t i = 0; i < peer->stock->address_count; i++) {
        union hotfix_address address = hotfix_tcp_address(peer->stock, i).address;
        local += is_local_address(&address);
    }
    if (!local)
        return false;
    enum whereabouts whereabouts =
        hotfix_is_on(FIX_tcp_bad_link) ? whereabouts_of(peer->name) : NOT_KNOWN;
    return whereabouts == NOT_KNOWN ? local == peer->stock->address_count : whereabouts == HERE;
}

static bool peer_has(const struct peer_links *peer, const union hotfix_address *address)
{
    for (size_t i = 0; i < peer->stock->address_count; i++) {
        union hotfix_address published = hotfix_tcp_address(peer->stock, i).address;
        if (hotfix_same_address(&published, address))
            return true;
    }
    return false;
}

/* btl/tcp knows a connection by its source, so one that NAT has changed is refused or misplaced.
 * Only a connection to ourselves shows that. Without one, we suspect the bridges. */
static struct link_verdict judge_source(const struct link *link, const union hotfix_address *local,
                                        enum link_fault otherwise)
{
    union hotfix_address seen;
    if (!hotfix_is_on(FIX_tcp_bad_link))
        otherwise = is_bridge(link->module->name) ? LINK_IN_DOUBT : otherwise;
    else if (source_is_rewritten(&link->source, local, &seen))
        return (struct link_verdict){LINK_REWRITTEN, .address = seen};
    return (struct link_verdict){.fault = otherwise};
}

static struct link_verdict judge(const struct link *link, struct route route, bool within_host)
{
    if (!within_host && route.is_local)
        return (struct link_verdict){LINK_SHARED, .address = link->destination};
    if (!within_host && peer_has(link->peer, &link->source))
        return (struct link_verdict){LINK_SHARED, .address = link->source};
    if (route.error)
        return (struct link_verdict){LINK_NO_ROUTE, .error = route.error};
    if (within_host)
        return judge_source(link, &link->destination, route.is_local ? LINK_GOOD : LINK_IN_DOUBT);
    if (!route.interface || route.interface == link->module->interface) {
        /* The peer may have no way back to a /32, such as a floating address. */
        bool is_doubtful = is_alone_in_subnet(&link->source);
        return (struct link_verdict){.fault = is_doubtful ? LINK_IN_DOUBT : LINK_GOOD};
    }
    /* It leaves by another interface, as a second rail does, and as an idle bridge does by a
     * default route that leads nowhere. A probe tells those apart. */
    if (!link->source.any.sa_family || is_in_subnet_of(&link->source, &link->destination))
        return (struct link_verdict){.fault = LINK_IN_DOUBT};
    /* But a probe would not notice NAT. Rules that spare the cluster's own subnets, as those of a
     * pod network do, spare a connection to ourselves too. */
    return judge_source(link, &link->source, LINK_IN_DOUBT);
}

static void examine(const struct peer_links *peer, const struct route *routes,
                    struct link_verdict *verdicts)
{
    bool within_host = shares_our_network_stack(peer);
    for (int i = 0; i < peer->link_count; i++)
        verdicts[i] = judge(&peer->links[i], routes[i], within_host);
}

static int compare_ends(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct address_text[2]));
}

/* The source and destination of each link that has been observed. */
static struct hotfix_map observed = HOTFIX_MAP(struct address_text[2], compare_ends);
static mca_btl_base_module_send_fn_t send_after_observing;

static void observe_link(const struct link *link)
{
    const struct address_text ends[2] = {address_text(&link->source),
                                         address_text(&link->destination)};
    if (!hotfix_map_add(&observed, ends))
        return;
    struct link_verdict verdict = judge(link, look_up_route(&link->source, &link->destination),
                                        shares_our_network_stack(link->peer));
    if (verdict.fault != LINK_GOOD)
        record_bad_link(FIX_tcp_bad_link, link, &verdict);
}

RARELY_CALLED static int observe_and_connect(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                                             mca_btl_base_descriptor_t *descriptor,
                                             mca_btl_base_tag_t tag)
{
    lock_links();
    const struct link *link = link_of(endpoint);
    if (link)
        observe_link(link);
    unlock_links();
    return send_after_observing(btl, endpoint, descriptor, tag);
}

/* A put needs no hook, since it goes over the link that brought its order. */
static int observe_send(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                        mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    return hotfix_tcp_has_socket(endpoint) ? send_after_observing(btl, endpoint, descriptor, tag)
                                           : observe_and_connect(btl, endpoint, descriptor, tag);
}

static const char *arm(void)
{
    link_checks.examine = hotfix_is_on(FIX_tcp_bad_link) ? examine : NULL;
    return NULL;
}

static void disarm(void)
{
    stop_steering();
    hotfix_map_clear(&observed);
}

static const struct pml_hook hooks[] = {
    {TCP_HOOK(btl_send, send_after_steering, steer_send, NULL)},
    {TCP_HOOK(btl_put, put_after_steering, steer_put, NULL)},
    {TCP_HOOK(btl_send, send_after_observing, NULL, observe_send)},
    {0}};

const struct pml_fix tcp_bad_link_fix = {{FIX_tcp_bad_link, arm, .disarm = disarm},
                                         .components = BTL_TCP,
                                         .announce = publish_host_identity,
                                         .hooks = hooks};
