#include "pml_sync/link_judge.h"

#include "pml_sync/fixes.h"
#include "pml_sync/host_identity.h"
#include "pml_sync/link_probe.h"
#include "pml_sync/sockets.h"

#include <stdlib.h>
#include <string.h>

/* Names do not decide this: containers may have their own names on one network, or the reverse. */
static bool shares_our_network_stack(const struct peer_links *peer)
{
    for (int i = 0; i < peer->published_count; i++)
        if (!is_local_address(&peer->published[i].address, NULL))
            return false;
    return !is_known_to_be_elsewhere(peer->name);
}

static bool peer_has(const struct peer_links *peer, const union hotfix_address *address)
{
    for (int i = 0; i < peer->published_count; i++)
        if (same_address(&peer->published[i].address, address))
            return true;
    return false;
}

static bool leads_to_peer(const char *interface, const struct peer_links *peer)
{
    static const union hotfix_address any_source;
    for (int i = 0; i < peer->published_count; i++) {
        const union hotfix_address *address = &peer->published[i].address;
        union hotfix_address chosen;
        if (!is_local_address(address, NULL) && find_route(&any_source, address, &chosen) == 0 &&
            (!chosen.any.sa_family || is_local_address(&chosen, interface)))
            return true;
    }
    return false;
}

static struct link_verdict judge_within_host(const struct link *link)
{
    union hotfix_address seen;
    if (source_is_rewritten(&link->source, &link->destination, &seen))
        return (struct link_verdict){LINK_REWRITTEN, .address = seen};
    return (struct link_verdict){.fault = LINK_GOOD};
}

static struct link_verdict judge_between_hosts(struct link *link, const struct peer_links *peer)
{
    if (is_local_address(&link->destination, NULL))
        return (struct link_verdict){LINK_SHARED, .address = link->destination};
    if (peer_has(peer, &link->source) && is_local_address(&link->source, NULL))
        return (struct link_verdict){LINK_SHARED, .address = link->source};
    union hotfix_address chosen;
    int error = find_route(&link->source, &link->destination, &chosen);
    if (error)
        return (struct link_verdict){LINK_NO_ROUTE, .error = error};
    const char *interface = link->module->name;
    if (leads_to_peer(interface, peer))
        return (struct link_verdict){.fault = LINK_GOOD};
    if (is_bridge(interface))
        return (struct link_verdict){.fault = LINK_DETOUR};
    link->doubtful = !is_in_subnet_of(interface, &link->destination);
    return (struct link_verdict){.fault = LINK_GOOD};
}

/* A default route leads to any subnet, so only a probe tells whether a doubtful link works. Since
 * a probe can be wrong, it condemns no other link, and none at all unless one has answered. */
static void settle_doubts(struct peer_links *peer)
{
    bool any_doubt = false;
    for (int i = 0; i < peer->link_count; i++)
        any_doubt |= peer->links[i].doubtful;
    size_t size = sizeof *peer->links * (size_t)peer->link_count;
    struct link *probed = any_doubt && peer->link_count > 1 ? malloc(size) : NULL;
    if (!probed)
        return;
    memcpy(probed, peer->links, size);
    bool answered = probe_links(probed, peer->link_count, sync_parameters.link_timeout_ms);
    for (int i = 0; answered && i < peer->link_count; i++)
        if (peer->links[i].doubtful)
            peer->links[i].verdict = probed[i].verdict;
    free(probed);
}

void judge_links(struct peer_links *peer)
{
    if (hotfix_is_on(FIX_tcp_bad_link)) {
        bool within_host = shares_our_network_stack(peer);
        for (struct link *link = peer->links; link < peer->links + peer->link_count; link++)
            link->verdict = within_host ? judge_within_host(link) : judge_between_hosts(link, peer);
    }
    if (hotfix_is_on(FIX_tcp_silent_link))
        probe_links(peer->links, peer->link_count, 1000LL * sync_parameters.connect_timeout);
    else
        settle_doubts(peer);
}
