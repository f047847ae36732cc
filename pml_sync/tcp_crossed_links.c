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

#include <stdlib.h>

/* Published by each process that has this fix. */
static const char key[] = "hotfix.links";

static mca_btl_base_module_send_fn_t stock_send;

/* A peer without this fix would fail to acknowledge what we move to an extra link. */
static enum opener opener_of(struct peer_links *peer)
{
    if (peer->opener != OPENER_NOT_ASKED)
        return peer->opener;
    char *sign = hotfix_runtime_fetch_if_published(peer->name, key);
    bool is_lower = opal_compare_proc(peer->name, hotfix_runtime_self()) < 0;
    peer->opener = !sign ? BOTH_OPEN : is_lower ? PEER_OPENS : WE_OPEN;
    free(sign);
    return peer->opener;
}

static bool join_same_addresses(const struct link *left, const struct link *right)
{
    return left->module->interface == right->module->interface &&
           same_address(&left->destination, &right->destination);
}

static endpoint_t *choose(const struct link *wanted, bool starts_long_message)
{
    struct peer_links *peer = wanted->peer;
    enum opener opener = opener_of(peer);
    endpoint_t *chosen = wanted->endpoint;
    bool takes_last = opener == PEER_OPENS && !hotfix_tcp_has_socket(chosen);
    bool opens_next = opener == WE_OPEN && starts_long_message;
    for (const struct link *link = peer->links; link < peer->links + peer->link_count; link++) {
        if (!join_same_addresses(link, wanted))
            continue;
        if (takes_last)
            chosen = link->endpoint;
        else if (opens_next && !hotfix_tcp_has_socket(link->endpoint))
            return link->endpoint;
    }
    return chosen;
}

static int send_fragment(mca_btl_base_module_t *btl, endpoint_t *wanted,
                         mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    bool starts_long_message = tag == HOTFIX_TAG_RENDEZVOUS;
    if (!starts_long_message && hotfix_tcp_has_socket(wanted))
        return stock_send(btl, wanted, descriptor, tag);
    lock_links();
    const struct link *link = link_of(wanted);
    endpoint_t *chosen = link ? choose(link, starts_long_message) : wanted;
    unlock_links();
    if (chosen != wanted)
        hotfix_count(FIX_tcp_crossed_links);
    return stock_send(btl, chosen, descriptor, tag);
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
    for (int i = 0; i < count; i++)
        INTERPOSE(modules[i].btl->btl_send, stock_send, send_fragment);
    if (count)
        hotfix_fragments_attribute(first_link_of);
}

void tcp_crossed_links_stop(void)
{
    hotfix_fragments_attribute(NULL);
}
