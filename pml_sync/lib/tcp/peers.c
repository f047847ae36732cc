/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/tcp/peers.h"

#include "common/fix.h"
#include "common/host/patch.h"
#include "common/lib/assertion.h"
#include "pml_sync/lib/tcp/attempts.h"
#include "pml_sync/lib/tcp/held_fragments.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* An endpoint without a link has a mapping too, so that we try only once. */
struct mapping {
    endpoint_t *endpoint;
    struct link *link;
};

static int compare_mappings(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(endpoint_t *));
}

struct hotfix_tcp_module *tcp_modules;
int tcp_module_count;

static hotfix_set served_fixes;
static struct hotfix_patches patches;
static mca_btl_base_module_del_procs_fn_t next_del_procs;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct hotfix_map mappings = HOTFIX_MAP(struct mapping, compare_mappings);

void lock_links(void)
{
    pthread_mutex_lock(&lock);
}

void unlock_links(void)
{
    pthread_mutex_unlock(&lock);
}

static void add_link(struct peer_links *peer, const struct hotfix_tcp_module *module)
{
    size_t index;
    endpoint_t *endpoint = hotfix_tcp_endpoint(peer->stock, module->btl, &index);
    if (!endpoint)
        return;
    struct hotfix_tcp_address to = hotfix_tcp_address(peer->stock, index);
    const union hotfix_address *source = hotfix_tcp_source(module, to.address.any.sa_family);
    struct link *link = &peer->links[peer->link_count];
    if (source && hotfix_map_add(&mappings, &(struct mapping){endpoint, link})) {
        *link = (struct link){peer,    module,     endpoint,
                              *source, to.address, .destination_interface = to.interface};
        peer->link_count++;
    }
}

static void remove_peer(struct peer_links *peer)
{
    for (int i = 0; i < peer->link_count; i++) {
        drop_held_fragments(&peer->links[i]);
        end_attempt(&peer->links[i]);
        hotfix_map_remove(&mappings, &peer->links[i].endpoint);
    }
    free(peer);
}

static void add_peer_of(const endpoint_t *endpoint)
{
    const struct hotfix_tcp_peer *stock = hotfix_tcp_peer(endpoint);
    if (!stock) {
        hotfix_stand_down_all(served_fixes, "this btl/tcp's endpoints have an unknown layout");
        return;
    }
    struct peer_links *peer =
        calloc(1, sizeof *peer + sizeof *peer->links * (size_t)tcp_module_count);
    if (!peer)
        return;
    peer->name = stock->process->proc_name;
    peer->stock = stock;
    for (int i = 0; i < tcp_module_count; i++)
        add_link(peer, &tcp_modules[i]);
    if (peer->link_count == 0)
        remove_peer(peer);
}

struct link *link_of(endpoint_t *endpoint)
{
    HOTFIX_ASSERT(pthread_mutex_trylock(&lock) == EBUSY);
    const struct mapping *mapping = hotfix_map_find(&mappings, &endpoint);
    if (!mapping) {
        add_peer_of(endpoint);
        mapping = hotfix_map_find(&mappings, &endpoint);
    }
    if (!mapping)
        hotfix_map_add(&mappings, &(struct mapping){endpoint, NULL});
    return mapping ? mapping->link : NULL;
}

/* A peer's endpoints all go together, so the first to go takes the others' links with it. */
static void forget(const struct mapping *mapping)
{
    if (mapping && mapping->link)
        remove_peer(mapping->link->peer);
    else if (mapping)
        hotfix_map_remove(&mappings, mapping);
}

static int delete_peers(mca_btl_base_module_t *btl, size_t count, opal_proc_t **processes,
                        endpoint_t **endpoints)
{
    lock_links();
    for (size_t i = 0; i < count; i++)
        forget(hotfix_map_find(&mappings, &endpoints[i]));
    unlock_links();
    return next_del_procs(btl, count, processes, endpoints);
}

void watch_tcp_peers(hotfix_set fixes)
{
    if (hotfix_is_empty(fixes))
        return;
    served_fixes = fixes;
    const char *obstacle = hotfix_tcp_modules(&tcp_modules, &tcp_module_count);
    for (int i = 0; !obstacle && i < tcp_module_count; i++)
        if (!HOTFIX_REPLACE(&patches, tcp_modules[i].btl->btl_del_procs, next_del_procs,
                            delete_peers))
            obstacle = "memory is short";
    if (obstacle) {
        forget_tcp_peers();
        hotfix_stand_down_all(fixes, obstacle);
    }
}

void forget_tcp_peers(void)
{
    hotfix_undo(&patches);
    for (const struct mapping *mapping; (mapping = hotfix_map_any(&mappings));)
        forget(mapping);
    free(tcp_modules);
    tcp_modules = NULL;
    tcp_module_count = 0;
}
