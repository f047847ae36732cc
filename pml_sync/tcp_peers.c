#include "pml_sync/tcp_peers.h"

#include "pml_sync/fixes.h"
#include "pml_sync/held_fragments.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* An endpoint that cannot be made out has a mapping too, so that we try only once. */
struct mapping {
    endpoint_t *endpoint;
    struct link *link;
};

static struct hotfix_tcp_module *modules;
static int module_count;
static mca_btl_base_module_del_procs_fn_t stock_del_procs;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *mappings; /* a tsearch tree */

void lock_links(void)
{
    pthread_mutex_lock(&lock);
}

void unlock_links(void)
{
    pthread_mutex_unlock(&lock);
}

static int compare_mappings(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(endpoint_t *));
}

static struct mapping *find(endpoint_t *endpoint)
{
    struct mapping **node = tfind(&endpoint, &mappings, compare_mappings);
    return node ? *node : NULL;
}

/* False if memory is short, or the endpoint has a mapping already. */
static bool map(endpoint_t *endpoint, struct link *link)
{
    struct mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return false;
    *mapping = (struct mapping){endpoint, link};
    struct mapping **node = tsearch(mapping, &mappings, compare_mappings);
    if (node && *node == mapping)
        return true;
    free(mapping);
    return false;
}

static void unmap(endpoint_t *endpoint)
{
    struct mapping *mapping = find(endpoint);
    tdelete(&endpoint, &mappings, compare_mappings);
    free(mapping);
}

/* For a peer that it knows, a module's add_procs returns the endpoint that exists. */
static void add_link(struct peer_links *peer, opal_proc_t *process,
                     const struct hotfix_tcp_module *module)
{
    endpoint_t *endpoint = NULL;
    module->btl->btl_add_procs(module->btl, 1, &process, &endpoint, NULL);
    if (!endpoint || hotfix_tcp_peer(module->btl, endpoint) != process)
        return;
    for (int i = 0; i < peer->published_count; i++) {
        const union hotfix_address *destination = &peer->published[i].address;
        if (!hotfix_tcp_leads_to(endpoint, destination))
            continue;
        const union hotfix_address *source = hotfix_tcp_source(module, destination->any.sa_family);
        struct link *link = &peer->links[peer->link_count];
        if (source && map(endpoint, link)) {
            *link = (struct link){peer, module, endpoint, *source, *destination, NULL, NULL};
            peer->link_count++;
        }
        return;
    }
}

static void remove_peer(struct peer_links *peer)
{
    for (int i = 0; i < peer->link_count; i++) {
        drop_held_fragments(&peer->links[i]);
        unmap(peer->links[i].endpoint);
    }
    free(peer->published);
    free(peer);
}

static void add_peer_of(endpoint_t *endpoint)
{
    opal_proc_t *process = NULL;
    for (int i = 0; !process && i < module_count; i++)
        process = hotfix_tcp_peer(modules[i].btl, endpoint);
    struct peer_links *peer =
        process ? calloc(1, sizeof *peer + sizeof *peer->links * (size_t)module_count) : NULL;
    if (!peer)
        return;
    peer->name = process->proc_name;
    peer->published = hotfix_tcp_published(peer->name, &peer->published_count);
    for (int i = 0; i < module_count; i++)
        add_link(peer, process, &modules[i]);
    if (peer->link_count == 0)
        remove_peer(peer);
}

struct link *link_of(endpoint_t *endpoint)
{
    struct mapping *mapping = find(endpoint);
    if (!mapping) {
        add_peer_of(endpoint);
        mapping = find(endpoint);
    }
    if (!mapping)
        map(endpoint, NULL);
    return mapping ? mapping->link : NULL;
}

/* A peer's endpoints all go together, so the first to go takes the others' links with it. */
static void forget(endpoint_t *endpoint)
{
    struct mapping *mapping = find(endpoint);
    if (mapping && mapping->link)
        remove_peer(mapping->link->peer);
    else
        unmap(endpoint);
}

static int del_procs(mca_btl_base_module_t *btl, size_t count, opal_proc_t **processes,
                     endpoint_t **endpoints)
{
    lock_links();
    for (size_t i = 0; i < count; i++)
        forget(endpoints[i]);
    unlock_links();
    return stock_del_procs(btl, count, processes, endpoints);
}

const struct hotfix_tcp_module *tcp_modules(int *count)
{
    if (!modules) {
        modules = hotfix_tcp_modules(&module_count);
        for (int i = 0; i < module_count; i++)
            INTERPOSE(modules[i].btl->btl_del_procs, stock_del_procs, del_procs);
    }
    *count = module_count;
    return modules;
}

void forget_tcp_peers(void)
{
    /* The root of a tsearch tree points to its item, like any node. */
    while (mappings)
        forget((*(struct mapping **)mappings)->endpoint);
    free(modules);
    modules = NULL;
    module_count = 0;
}
