/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/tcp/messages.h"

#include "common/findings.h"
#include "common/host/runtime.h"
#include "common/lib/map.h"
#include "common/message.h"
#include "pml_sync/lib/tcp/host_identity.h"
#include "pml_sync/lib/tcp/sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    else if (verdict->fault == LINK_IN_DOUBT)
        fault = (struct phrase){"only a connection would show whether it works"};
    else if (verdict->error)
        snprintf(fault.text, sizeof fault.text, "%s", strerror(verdict->error));
    return fault;
}

static struct phrase describe_link(const struct link *link, const struct link_verdict *verdict)
{
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s (%s to %s: %.100s)", link->module->name,
             address_text(&link->source).text, address_text(&link->destination).text,
             describe_fault(verdict).text);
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

static int compare_topics(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* What this process has mentioned. */
static struct hotfix_map topics = HOTFIX_MAP(char[IF_NAMESIZE], compare_topics);

static bool is_new_to_process(const char *topic)
{
    char padded[IF_NAMESIZE] = "";
    snprintf(padded, sizeof padded, "%s", topic);
    if (hotfix_map_find(&topics, padded))
        return false;
    hotfix_map_add(&topics, padded);
    return true;
}

/* The host is in the file's name, since the directory may be on a file system that hosts share. */
static bool is_first_to_mention(const char *topic)
{
    if (!is_new_to_process(topic))
        return false;
    char path[PATH_MAX];
    const char *directory = hotfix_job_directory();
    if (!directory || snprintf(path, sizeof path, "%s/hotfix-%s-%s", directory, hotfix_hostname(),
                               topic) >= (int)sizeof path)
        return true;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return errno != EEXIST;
    close(file);
    return true;
}

/* A connection that the kernel refuses ends the job. One to an address that both hosts have cannot
 * be made from either side, if they are two. After any other fault, the peer may yet connect. */
static bool is_fatal(const struct link *link, enum link_fault fault)
{
    opal_process_name_t peer = link->peer->name;
    return fault == LINK_NO_ROUTE ||
           (fault == LINK_SHARED && peer.jobid == hotfix_runtime_self().jobid &&
            !hotfix_runtime_is_on_this_node(peer.vpid));
}

void record_bad_link(enum hotfix_id fix, const struct link *link,
                     const struct link_verdict *verdict)
{
    RECORD_FINDING(fix, is_fatal(link, verdict->fault) ? HOTFIX_HIT : HOTFIX_EXPOSED,
                   "a message over %s", describe_link(link, verdict).text);
}

void report_bad_link(const struct link *link)
{
    if (!is_first_to_mention(link->module->name))
        return;
    hotfix_say("%s cannot reach %s over %s, and uses its other links. To leave this interface "
               "out, add it to btl_tcp_if_exclude or remove it from btl_tcp_if_include.",
               hotfix_hostname(), describe_host(link->peer).text,
               describe_link(link, verdict_on(link)).text);
}

void report_no_link(const struct peer_links *peer)
{
    /* No interface has a space in its name. */
    if (!is_first_to_mention("no link"))
        return;
    char tried[2048] = "";
    for (int i = 0; i < peer->link_count; i++) {
        size_t length = strlen(tried);
        snprintf(tried + length, sizeof tried - length, "%s%s", i ? ", " : "",
                 describe_link(&peer->links[i], verdict_on(&peer->links[i])).text);
    }
    bool own_job = peer->name.jobid == hotfix_runtime_self().jobid;
    hotfix_say("no TCP link works from %s to rank %u%s on %s. Tried: %s. The job goes on as it "
               "would without the plugins, and may hang unless that rank connects first.",
               hotfix_hostname(), peer->name.vpid, own_job ? "" : " of another job",
               describe_host(peer).text, tried);
}

void forget_reports(void)
{
    hotfix_map_clear(&topics);
}
