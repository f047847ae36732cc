/* A link is condemned only on evidence: the kernel's answer to the calls that btl/tcp would make,
 * an address that both hosts have, a connection that arrives from another address, or a probe. */
#include "pml_sync/link_judge.h"

#include "common/lib/checksum.h"
#include "pml_sync/fixes.h"
#include "pml_sync/host_identity.h"
#include "pml_sync/link_probe.h"
#include "pml_sync/routes.h"
#include "pml_sync/sockets.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *judgements; /* a tsearch tree */

/* Names alone do not decide this: containers may have their own on one network, or the reverse.
 * Nor do addresses alone, since a floating one may have left this host after it was published. */
static bool shares_our_network_stack(const struct peer_links *peer)
{
    int local = 0;
    for (int i = 0; i < peer->published_count; i++)
        local += is_local_address(&peer->published[i].address);
    enum whereabouts whereabouts = local ? whereabouts_of(peer->name) : ELSEWHERE;
    return whereabouts == NOT_KNOWN ? local == peer->published_count : whereabouts == HERE;
}

static bool peer_has(const struct peer_links *peer, const union hotfix_address *address)
{
    for (int i = 0; i < peer->published_count; i++)
        if (same_address(&peer->published[i].address, address))
            return true;
    return false;
}

/* btl/tcp knows a connection by its source, so one that NAT has changed is refused or misplaced. */
static struct link_verdict judge_source(const struct link *link, const union hotfix_address *local,
                                        enum link_fault otherwise)
{
    union hotfix_address seen;
    if (source_is_rewritten(&link->source, local, &seen))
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
    /* But a probe would not notice NAT, which only a connection to ourselves can show. Rules that
     * spare the cluster's own subnets, as those of a pod network do, spare that one too. */
    return judge_source(link, &link->source, LINK_IN_DOUBT);
}

static bool has_alternative(const struct link *link)
{
    const struct peer_links *peer = link->peer;
    for (const struct link *other = peer->links; other < peer->links + peer->link_count; other++)
        if (other->module->interface != link->module->interface &&
            verdict_on(other)->fault <= LINK_IN_DOUBT)
            return true;
    return false;
}

static void fill_in_verdicts(struct peer_links *peer, const struct route *routes)
{
    struct link_verdict *verdicts = peer->judgement->verdicts;
    peer->judgement->probed = peer->name;
    peer->judgement->is_personal = false;
    memset(verdicts, 0, sizeof *verdicts * (size_t)peer->link_count);
    if (hotfix_is_on(FIX_tcp_bad_link)) {
        bool within_host = shares_our_network_stack(peer);
        for (int i = 0; i < peer->link_count; i++)
            verdicts[i] = judge(&peer->links[i], routes[i], within_host);
    }
    bool probes_all = hotfix_is_on(FIX_tcp_silent_link);
    for (int i = 0; i < peer->link_count; i++) {
        /* The last link is used whatever a probe might find. */
        if (verdicts[i].fault == LINK_IN_DOUBT && !has_alternative(&peer->links[i]))
            verdicts[i].fault = LINK_GOOD;
        if (verdicts[i].fault == LINK_GOOD && probes_all)
            verdicts[i].fault = LINK_IN_DOUBT;
    }
    start_probes(peer);
}

static uint64_t with_text(uint64_t sum, const char *text)
{
    return hotfix_checksum(sum, text, strlen(text) + 1);
}

/* The processes of a host differ only in their ports, which matter only if the routes differ. */
static uint64_t key_of(const struct peer_links *peer, const struct route *routes)
{
    uint64_t key = HOTFIX_EMPTY_CHECKSUM;
    for (int i = 0; i < peer->published_count; i++)
        key = with_text(key, address_text(&peer->published[i].address).text);
    for (int i = 0; i < peer->link_count; i++) {
        char route[32];
        snprintf(route, sizeof route, "%d %d %d", routes[i].error, routes[i].interface,
                 routes[i].is_local);
        key = with_text(key, route);
        key = with_text(key, address_text(&peer->links[i].source).text);
        key = with_text(key, address_text(&peer->links[i].destination).text);
    }
    return key;
}

static int compare_keys(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(uint64_t));
}

static void recall_or_judge(struct peer_links *peer, const struct route *routes)
{
    struct judgement *fresh =
        calloc(1, sizeof *fresh + sizeof *fresh->verdicts * (size_t)peer->link_count);
    if (!fresh)
        return;
    fresh->key = key_of(peer, routes);
    struct judgement **node = tsearch(fresh, &judgements, compare_keys);
    peer->judgement = node ? *node : peer->judgement;
    if (node && (*node == fresh || (*node)->is_personal))
        fill_in_verdicts(peer, routes);
    if (peer->judgement != fresh)
        free(fresh);
}

void judge_links(struct peer_links *peer)
{
    const struct judgement *last = peer->judgement;
    if (last && (!last->is_personal || opal_compare_proc(last->probed, peer->name) == 0))
        return;
    struct route *routes = calloc((size_t)peer->link_count, sizeof *routes);
    if (!routes)
        return;
    for (int i = 0; i < peer->link_count && hotfix_is_on(FIX_tcp_bad_link); i++)
        routes[i] = find_route(&peer->links[i].source, &peer->links[i].destination);
    recall_or_judge(peer, routes);
    free(routes);
}

void forget_judgements(void)
{
    stop_probes();
    tdestroy(judgements, free);
    judgements = NULL;
}
