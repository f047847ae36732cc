#include "pml_sync/link_judge.h"

#include "common/host/runtime.h"
#include "pml_sync/fixes.h"
#include "pml_sync/link_probe.h"
#include "pml_sync/sockets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char identity_key[] = "hotfix.network";

struct identity {
    char text[64];
};

/* The running kernel, and the network namespace within it. */
static struct identity network_identity(void)
{
    struct identity identity = {""};
    char boot[17] = "";
    struct stat network;
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (!file)
        return identity;
    if (fgets(boot, sizeof boot, file) && stat("/proc/self/ns/net", &network) == 0)
        snprintf(identity.text, sizeof identity.text, "%s%lx", boot, (unsigned long)network.st_ino);
    fclose(file);
    return identity;
}

void publish_network_identity(void)
{
    struct identity own = network_identity();
    if (own.text[0])
        hotfix_runtime_publish(identity_key, own.text, strlen(own.text));
}

static bool is_known_to_be_elsewhere(opal_process_name_t peer)
{
    char *our_host = hotfix_runtime_hostname(hotfix_runtime_self());
    char *their_host = hotfix_runtime_hostname(peer);
    bool same_name = our_host && their_host && strcmp(our_host, their_host) == 0;
    char *theirs = same_name ? NULL : hotfix_runtime_fetch_if_published(peer, identity_key);
    struct identity own = network_identity();
    bool elsewhere = theirs && own.text[0] && strcmp(theirs, own.text) != 0;
    free(our_host);
    free(their_host);
    free(theirs);
    return elsewhere;
}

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

static struct link_verdict judge_between_hosts(const struct link *link,
                                               const struct peer_links *peer)
{
    if (is_local_address(&link->destination, NULL))
        return (struct link_verdict){LINK_SHARED, .address = link->destination};
    if (peer_has(peer, &link->source))
        return (struct link_verdict){LINK_SHARED, .address = link->source};
    union hotfix_address chosen;
    int error = find_route(&link->source, &link->destination, &chosen);
    if (error)
        return (struct link_verdict){LINK_NO_ROUTE, .error = error};
    bool detour = is_bridge(link->module->name) && !leads_to_peer(link->module->name, peer);
    return (struct link_verdict){.fault = detour ? LINK_DETOUR : LINK_GOOD};
}

void judge_links(struct peer_links *peer)
{
    if (hotfix_is_on(FIX_tcp_bad_link)) {
        bool within_host = shares_our_network_stack(peer);
        for (struct link *link = peer->links; link < peer->links + peer->link_count; link++)
            link->verdict = within_host ? judge_within_host(link) : judge_between_hosts(link, peer);
    }
    if (hotfix_is_on(FIX_tcp_silent_link))
        probe_links(peer->links, peer->link_count);
}
