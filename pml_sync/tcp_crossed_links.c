/* With btl_tcp_links above 1, two processes that connect to each other at once hang in two ways.
 *
 * btl/tcp gives an incoming connection to any link that is free, so a message may arrive on an
 * extra link, over which ob1 will not acknowledge it. We tell ob1 that it came over the first.
 *
 * If no link is free, btl/tcp keeps the connection of the lower name, but only on the last link.
 * On the others both are refused, and what was queued on them is never sent. So the higher name
 * opens only the last link, and uses it in place of those that are not open. The lower name opens
 * one more with each long message, so that all come into use. */
#include "common/host/pml_fragments.h"
#include "common/host/runtime.h"
#include "pml_sync/fixes.h"
#include "pml_sync/sockets.h"
#include "pml_sync/tcp_peers.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct mca_btl_base_endpoint_t endpoint_t;

/* The endpoints that join the same two addresses as `owner`, in btl/tcp's order. */
struct bundle {
    endpoint_t *owner;
    bool peer_opens;
    int count;
    endpoint_t *endpoints[];
};

/* Published by each process that has this fix. */
static const char key[] = "hotfix.links";

static mca_btl_base_module_send_fn_t stock_send;
static mca_btl_base_module_del_procs_fn_t stock_del_procs;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *bundles; /* a tsearch tree */

static int compare_keys(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(endpoint_t *));
}

static void gather(struct bundle *bundle, const struct peer_links *peer, const struct link *own)
{
    for (const struct link *link = peer->links; link < peer->links + peer->link_count; link++)
        if (link->module->interface == own->module->interface &&
            same_address(&link->destination, &own->destination))
            bundle->endpoints[bundle->count++] = link->endpoint;
}

/* Any other peer would fail to acknowledge what we move to an extra link. */
static bool has_this_fix(opal_process_name_t peer)
{
    char *sign = hotfix_runtime_fetch_if_published(peer, key);
    bool found = sign != NULL;
    free(sign);
    return found;
}

static struct bundle *make_bundle(endpoint_t *endpoint)
{
    struct peer_links peer;
    const struct link *own = find_peer_links(endpoint, &peer);
    struct bundle *bundle =
        calloc(1, sizeof *bundle + sizeof(endpoint_t *) * (size_t)peer.link_count);
    if (bundle)
        bundle->owner = endpoint;
    if (bundle && own && has_this_fix(peer.name)) {
        bundle->peer_opens = opal_compare_proc(peer.name, hotfix_runtime_self()) < 0;
        gather(bundle, &peer, own);
    }
    release_peer_links(&peer);
    return bundle;
}

static const struct bundle *bundle_of(endpoint_t *endpoint)
{
    pthread_mutex_lock(&lock);
    struct bundle **entry = tfind(&endpoint, &bundles, compare_keys);
    struct bundle *made = entry ? NULL : make_bundle(endpoint);
    if (made && !(entry = tsearch(made, &bundles, compare_keys)))
        free(made);
    const struct bundle *bundle = entry ? *entry : NULL;
    pthread_mutex_unlock(&lock);
    return bundle;
}

static endpoint_t *choose(endpoint_t *wanted, bool starts_long_message)
{
    const struct bundle *bundle = bundle_of(wanted);
    if (!bundle || bundle->count < 2)
        return wanted;
    if (bundle->peer_opens)
        return hotfix_tcp_has_socket(wanted) ? wanted : bundle->endpoints[bundle->count - 1];
    for (int i = 0; starts_long_message && i < bundle->count; i++)
        if (!hotfix_tcp_has_socket(bundle->endpoints[i]))
            return bundle->endpoints[i];
    return wanted;
}

static int send_fragment(mca_btl_base_module_t *btl, endpoint_t *wanted,
                         mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    bool starts_long_message = tag == HOTFIX_TAG_RENDEZVOUS;
    if (!starts_long_message && hotfix_tcp_has_socket(wanted))
        return stock_send(btl, wanted, descriptor, tag);
    endpoint_t *chosen = choose(wanted, starts_long_message);
    if (chosen != wanted)
        hotfix_count(FIX_tcp_crossed_links);
    return stock_send(btl, chosen, descriptor, tag);
}

static int del_procs(mca_btl_base_module_t *btl, size_t count, opal_proc_t **processes,
                     endpoint_t **endpoints)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < count; i++) {
        struct bundle **entry = tfind(&endpoints[i], &bundles, compare_keys);
        struct bundle *bundle = entry ? *entry : NULL;
        tdelete(&endpoints[i], &bundles, compare_keys);
        free(bundle);
    }
    pthread_mutex_unlock(&lock);
    return stock_del_procs(btl, count, processes, endpoints);
}

static mca_btl_base_module_t *first_link_of(mca_btl_base_module_t *btl)
{
    int count;
    const struct hotfix_tcp_module *modules = tcp_modules(&count), *first = modules;
    for (const struct hotfix_tcp_module *module = modules; module < modules + count; module++) {
        if (module->interface != first->interface)
            first = module;
        if (module->btl == btl && module != first) {
            hotfix_count(FIX_tcp_crossed_links);
            return first->btl;
        }
    }
    return btl;
}

static bool is_needed(void)
{
    int index;
    const unsigned *links = NULL;
    return hotfix_is_on(FIX_tcp_crossed_links) &&
           mca_base_var_find_by_name("btl_tcp_links", &index) == OPAL_SUCCESS &&
           mca_base_var_get_value(index, &links, NULL, NULL) == OPAL_SUCCESS && links && *links > 1;
}

void tcp_crossed_links_announce(void)
{
    if (is_needed())
        hotfix_runtime_publish(key, "", 1);
}

void tcp_crossed_links_start(void)
{
    if (!is_needed())
        return;
    int count;
    const struct hotfix_tcp_module *modules = tcp_modules(&count);
    for (int i = 0; i < count; i++) {
        INTERPOSE(modules[i].btl->btl_send, stock_send, send_fragment);
        INTERPOSE(modules[i].btl->btl_del_procs, stock_del_procs, del_procs);
    }
    if (count)
        hotfix_fragments_attribute(first_link_of);
}

void tcp_crossed_links_stop(void)
{
    hotfix_fragments_attribute(NULL);
    tdestroy(bundles, free);
    bundles = NULL;
}
