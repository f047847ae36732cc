/* btl/tcp pairs interfaces by their addresses alone, ob1 takes turns among the pairs, and a send
 * over one that cannot connect waits for ever. Before an endpoint first connects, we judge the
 * links to its host. What was meant for a bad link then goes over a good one. Nothing is hidden
 * from ob1, so the peer needs no part in this. */
#include "pml_sync/fixes.h"
#include "pml_sync/link_messages.h"
#include "pml_sync/link_verdicts.h"
#include "pml_sync/tcp_peers.h"

#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct mca_btl_base_endpoint_t endpoint_t;

/* That of a good link leads to itself. */
struct diversion {
    endpoint_t *from, *to;
};

/* All modules of btl/tcp have the same functions. */
static mca_btl_base_module_send_fn_t stock_send;
static mca_btl_base_module_put_fn_t stock_put;
static mca_btl_base_module_del_procs_fn_t stock_del_procs;

/* Judging may take seconds, in which other threads go on using the diversions. */
static pthread_mutex_t judging_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t diversions_lock = PTHREAD_MUTEX_INITIALIZER;
static void *diversions; /* a tsearch tree */
static atomic_bool any_diversion;

static int compare_diversions(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(endpoint_t *));
}

static endpoint_t *find_diversion(endpoint_t *from)
{
    pthread_mutex_lock(&diversions_lock);
    struct diversion **entry = tfind(&from, &diversions, compare_diversions);
    endpoint_t *to = entry ? (*entry)->to : NULL;
    pthread_mutex_unlock(&diversions_lock);
    return to;
}

/* If memory is short, the next send finds the same way again. */
static void add_diversion(endpoint_t *from, endpoint_t *to)
{
    struct diversion *diversion = malloc(sizeof *diversion);
    if (!diversion)
        return;
    *diversion = (struct diversion){from, to};
    pthread_mutex_lock(&diversions_lock);
    struct diversion **entry = tsearch(diversion, &diversions, compare_diversions);
    if (!entry || *entry != diversion)
        free(diversion);
    if (from != to)
        any_diversion = true;
    pthread_mutex_unlock(&diversions_lock);
}

static void remove_diversion(endpoint_t *from)
{
    pthread_mutex_lock(&diversions_lock);
    struct diversion **entry = tfind(&from, &diversions, compare_diversions);
    struct diversion *diversion = entry ? *entry : NULL;
    tdelete(&from, &diversions, compare_diversions);
    pthread_mutex_unlock(&diversions_lock);
    free(diversion);
}

/* Lower is better. A link that the peer has opened works, whatever our own attempt met with. */
static enum link_fault standing(const struct link *link)
{
    if (link->verdict.fault > LINK_DETOUR && hotfix_tcp_has_socket(link->endpoint))
        return LINK_DETOUR;
    return link->verdict.fault;
}

/* The search starts after `wanted`, so that several bad links do not all load one good link. */
static const struct link *best_link(const struct peer_links *peer, int wanted)
{
    const struct link *best = &peer->links[wanted];
    for (int step = 1; step < peer->link_count; step++) {
        const struct link *other = &peer->links[(wanted + step) % peer->link_count];
        if (standing(other) < standing(best))
            best = other;
    }
    return standing(best) <= LINK_DETOUR ? best : NULL;
}

/* With fault tolerance, it is btl/tcp's own failure to connect that reports a lost process. */
static bool tolerates_faults(void)
{
    int index;
    const bool *enabled = NULL;
    return mca_base_var_find_by_name("mpi_ft_enable", &index) == OPAL_SUCCESS &&
           mca_base_var_get_value(index, &enabled, NULL, NULL) == OPAL_SUCCESS && enabled &&
           *enabled;
}

static endpoint_t *choose_among(struct peer_links *peer, int wanted)
{
    const struct link *link = &peer->links[wanted];
    obtain_verdicts(peer);
    const struct link *best = best_link(peer, wanted);
    if (best == link || (!best && tolerates_faults()))
        return link->endpoint;
    bool by_probe = link->verdict.fault >= LINK_FAILED && hotfix_is_on(FIX_tcp_silent_link);
    hotfix_count(by_probe ? FIX_tcp_silent_link : FIX_tcp_bad_link);
    if (!best) {
        report_no_link(peer);
        return NULL;
    }
    report_bad_link(peer, link);
    return best->endpoint;
}

/* Whatever we cannot make out goes on as on stock. */
static endpoint_t *choose(endpoint_t *wanted)
{
    struct peer_links peer;
    const struct link *link = find_peer_links(wanted, &peer);
    endpoint_t *chosen = link ? choose_among(&peer, (int)(link - peer.links)) : wanted;
    release_peer_links(&peer);
    if (chosen)
        add_diversion(wanted, chosen);
    return chosen;
}

__attribute__((noinline)) static endpoint_t *look_into(endpoint_t *wanted)
{
    endpoint_t *chosen = find_diversion(wanted);
    if (chosen || hotfix_tcp_has_socket(wanted))
        return chosen ? chosen : wanted;
    pthread_mutex_lock(&judging_lock);
    chosen = choose(wanted);
    pthread_mutex_unlock(&judging_lock);
    return chosen;
}

/* NULL if no link works. A diversion holds even if the peer opens that link later: the notice that
 * a put is complete must not overtake its data. */
static endpoint_t *usable(endpoint_t *wanted)
{
    return OPAL_LIKELY(!any_diversion && hotfix_tcp_has_socket(wanted)) ? wanted
                                                                        : look_into(wanted);
}

static int send_fragment(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                         mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    endpoint = usable(endpoint);
    return endpoint ? stock_send(btl, endpoint, descriptor, tag) : OPAL_ERR_UNREACH;
}

static int put(mca_btl_base_module_t *btl, endpoint_t *endpoint, void *local, uint64_t remote,
               mca_btl_base_registration_handle_t *local_handle,
               mca_btl_base_registration_handle_t *remote_handle, size_t size, int flags, int order,
               mca_btl_base_rdma_completion_fn_t done, void *context, void *data)
{
    endpoint = usable(endpoint);
    return endpoint ? stock_put(btl, endpoint, local, remote, local_handle, remote_handle, size,
                                flags, order, done, context, data)
                    : OPAL_ERR_UNREACH;
}

/* A peer's endpoints all go together, so no diversion is left with a dangling end. */
static int del_procs(mca_btl_base_module_t *btl, size_t count, opal_proc_t **processes,
                     endpoint_t **endpoints)
{
    for (size_t i = 0; i < count; i++)
        remove_diversion(endpoints[i]);
    return stock_del_procs(btl, count, processes, endpoints);
}

void tcp_links_start(void)
{
    if (!hotfix_is_on(FIX_tcp_bad_link) && !hotfix_is_on(FIX_tcp_silent_link))
        return;
    int module_count;
    const struct hotfix_tcp_module *modules = tcp_modules(&module_count);
    for (int i = 0; i < module_count; i++) {
        INTERPOSE(modules[i].btl->btl_send, stock_send, send_fragment);
        INTERPOSE(modules[i].btl->btl_put, stock_put, put);
        INTERPOSE(modules[i].btl->btl_del_procs, stock_del_procs, del_procs);
    }
}

void tcp_links_stop(void)
{
    tdestroy(diversions, free);
    diversions = NULL;
    any_diversion = false;
    forget_verdicts();
}
