/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/tcp/judgements.h"

#include "common/lib/checksum.h"
#include "common/lib/map.h"
#include "pml_sync/lib/tcp/probes.h"
#include "pml_sync/lib/tcp/sockets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct link_checks link_checks;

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
    if (link_checks.examine)
        link_checks.examine(peer, routes, verdicts);
    for (int i = 0; i < peer->link_count; i++) {
        /* The last link is used whatever a probe might find. */
        if (verdicts[i].fault == LINK_IN_DOUBT && !has_alternative(&peer->links[i]))
            verdicts[i].fault = LINK_GOOD;
        if (verdicts[i].fault == LINK_GOOD && link_checks.follows_attempts &&
            (link_checks.follows_only_link || has_alternative(&peer->links[i])))
            verdicts[i].fault = LINK_UNTRIED;
    }
    start_probes(peer, false);
}

static uint64_t with_text(uint64_t sum, const char *text)
{
    return hotfix_checksum(sum, text, strlen(text) + 1);
}

/* The processes of a host differ only in their ports, which matter only if the routes differ. */
static uint64_t key_of(const struct peer_links *peer, const struct route *routes)
{
    uint64_t key = HOTFIX_EMPTY_CHECKSUM;
    for (size_t i = 0; i < peer->stock->address_count; i++) {
        union hotfix_address address = hotfix_tcp_address(peer->stock, i).address;
        key = with_text(key, address_text(&address).text);
    }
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

struct known_host {
    uint64_t key;
    struct judgement *judgement;
};

static struct hotfix_map known_hosts = HOTFIX_MAP(struct known_host, compare_keys);

static void recall_or_judge(struct peer_links *peer, const struct route *routes)
{
    struct known_host host = {.key = key_of(peer, routes)};
    const struct known_host *known = hotfix_map_find(&known_hosts, &host);
    host.judgement = known ? known->judgement
                           : calloc(1, sizeof(struct judgement) +
                                           sizeof(struct link_verdict) * (size_t)peer->link_count);
    if (!known && (!host.judgement || !hotfix_map_add(&known_hosts, &host))) {
        free(host.judgement);
        return;
    }
    peer->judgement = host.judgement;
    if (!known || host.judgement->is_personal)
        fill_in_verdicts(peer, routes);
}

void judge_links(struct peer_links *peer)
{
    const struct judgement *last = peer->judgement;
    if (last && (!last->is_personal || opal_compare_proc(last->probed, peer->name) == 0))
        return;
    struct route *routes = calloc((size_t)peer->link_count, sizeof *routes);
    if (!routes)
        return;
    for (int i = 0; i < peer->link_count && link_checks.examine; i++)
        routes[i] = find_route(&peer->links[i].source, &peer->links[i].destination);
    recall_or_judge(peer, routes);
    free(routes);
}

void forget_judgements(void)
{
    stop_probes();
    for (struct known_host *host; (host = hotfix_map_any(&known_hosts));) {
        free(host->judgement);
        hotfix_map_remove(&known_hosts, host);
    }
    link_checks = (struct link_checks){0};
}
