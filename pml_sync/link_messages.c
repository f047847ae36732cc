#include "pml_sync/link_messages.h"

#include "common/host/runtime.h"
#include "common/message.h"
#include "pml_sync/host_identity.h"
#include "pml_sync/link_verdicts.h"
#include "pml_sync/sockets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct phrase {
    char text[256];
};

static struct phrase describe_fault(const struct link_verdict *verdict)
{
    struct phrase fault = {"no answer"};
    struct address_text address = address_text(&verdict->address);
    if (verdict->fault == LINK_SHARED)
        snprintf(fault.text, sizeof fault.text, "both hosts have %s", address.text);
    else if (verdict->fault == LINK_REWRITTEN)
        snprintf(fault.text, sizeof fault.text, "NAT changes the source to %s", address.text);
    else if (verdict->error)
        snprintf(fault.text, sizeof fault.text, "%s", strerror(verdict->error));
    return fault;
}

static struct phrase describe_link(const struct link *link)
{
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s (%s to %s: %.100s)", link->module->name,
             address_text(&link->source).text, address_text(&link->destination).text,
             describe_fault(&link->verdict).text);
    return phrase;
}

static struct phrase describe_host(const struct peer_links *peer)
{
    struct phrase phrase;
    char *name = host_name_of(peer->name);
    snprintf(phrase.text, sizeof phrase.text, "%s",
             name ? name : address_text(&peer->links->destination).text);
    free(name);
    return phrase;
}

/* Where all hosts of a job have the same bridge, one line says as much as a line from each. */
static bool first_host_has_it_too(const struct peer_links *peer, const struct link *link)
{
    opal_process_name_t first = {.jobid = hotfix_runtime_self().jobid, .vpid = 0};
    if (link->verdict.fault != LINK_SHARED || peer->name.jobid != first.jobid)
        return false;
    int count;
    bool has_it = false, is_elsewhere = false;
    struct hotfix_tcp_address *published = hotfix_tcp_published(first, &count);
    for (int i = 0; i < count; i++) {
        has_it |= same_address(&published[i].address, &link->verdict.address);
        is_elsewhere |= !is_local_address(&published[i].address, NULL);
    }
    free(published);
    return has_it && is_elsewhere;
}

void report_bad_link(const struct peer_links *peer, const struct link *link)
{
    if (link->verdict.fault == LINK_DETOUR || !is_first_to_mention(link->module->name) ||
        first_host_has_it_too(peer, link))
        return;
    hotfix_say("%s cannot reach %s over %s, and uses its other links. To leave this interface "
               "out, add it to btl_tcp_if_exclude or remove it from btl_tcp_if_include.",
               hotfix_hostname(), describe_host(peer).text, describe_link(link).text);
}

void report_no_link(const struct peer_links *peer)
{
    char topic[64], tried[2048] = "";
    snprintf(topic, sizeof topic, "%u.%u", peer->name.jobid, peer->name.vpid);
    if (!is_first_to_mention(topic))
        return;
    for (int i = 0; i < peer->link_count; i++) {
        size_t length = strlen(tried);
        snprintf(tried + length, sizeof tried - length, "%s%s", i ? ", " : "",
                 describe_link(&peer->links[i]).text);
    }
    bool own_job = peer->name.jobid == hotfix_runtime_self().jobid;
    hotfix_say("no TCP link works from %s to rank %u%s on %s. Tried: %s.", hotfix_hostname(),
               peer->name.vpid, own_job ? "" : " of another job", describe_host(peer).text, tried);
}
