#include "pml_sync/tcp_peers.h"

#include <stdlib.h>

static struct hotfix_tcp_module *modules;
static int module_count;

const struct hotfix_tcp_module *tcp_modules(int *count)
{
    if (!modules)
        modules = hotfix_tcp_modules(&module_count);
    *count = module_count;
    return modules;
}

void forget_tcp_modules(void)
{
    free(modules);
    modules = NULL;
    module_count = 0;
}

/* For a peer that it knows, a module's add_procs returns the endpoint that exists. */
static void add_link(struct peer_links *peer, opal_proc_t *process,
                     const struct hotfix_tcp_module *module)
{
    struct mca_btl_base_endpoint_t *endpoint = NULL;
    module->btl->btl_add_procs(module->btl, 1, &process, &endpoint, NULL);
    if (!endpoint || hotfix_tcp_peer(module->btl, endpoint) != process)
        return;
    for (int i = 0; i < peer->published_count; i++) {
        const union hotfix_address *destination = &peer->published[i].address;
        if (!hotfix_tcp_leads_to(endpoint, destination))
            continue;
        const union hotfix_address *source = hotfix_tcp_source(module, destination->any.sa_family);
        if (source)
            peer->links[peer->link_count++] =
                (struct link){module, endpoint, *source, *destination, .verdict.fault = LINK_GOOD};
        return;
    }
}

const struct link *find_peer_links(const struct mca_btl_base_endpoint_t *endpoint,
                                   struct peer_links *peer)
{
    opal_proc_t *process = NULL;
    for (int i = 0; !process && i < module_count; i++)
        process = hotfix_tcp_peer(modules[i].btl, endpoint);
    *peer = (struct peer_links){0};
    if (!process)
        return NULL;
    peer->name = process->proc_name;
    peer->links = calloc((size_t)module_count, sizeof *peer->links);
    if (!peer->links)
        return NULL;
    peer->published = hotfix_tcp_published(peer->name, &peer->published_count);
    for (int i = 0; i < module_count; i++)
        add_link(peer, process, &modules[i]);
    for (int i = 0; i < peer->link_count; i++)
        if (peer->links[i].endpoint == endpoint)
            return &peer->links[i];
    return NULL;
}

void release_peer_links(struct peer_links *peer)
{
    free(peer->links);
    free(peer->published);
}
