/* SPDX-License-Identifier: BSD-3-Clause */
/* Where an interface has several addresses, mca_btl_tcp_create connects from the first, while
 * mca_btl_tcp_proc_insert makes the peers expect the last. They drop the connection. We make it
 * connect from the last.
 *
 * Upstream: ompi#5818. */
#include "common/findings.h"
#include "common/host/patch.h"
#include "opal/util/if.h"
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/tcp/peers.h"
#include "pml_sync/lib/tcp/sockets.h"

#include <stdlib.h>

static const int families[] = {AF_INET, AF_INET6};

enum {
    FAMILY_COUNT = sizeof families / sizeof *families
};

static mca_btl_base_module_send_fn_t next_send;

/* For each module and family. */
static struct change {
    union hotfix_address *source, stock;
} * changes;

/* Returns whether the module's interface has several addresses of this family. */
static bool find_last_address(const struct hotfix_tcp_module *module, int family,
                              union hotfix_address *last)
{
    bool any = false, several = false;
    for (int index = opal_ifbegin(); index >= 0; index = opal_ifnext(index)) {
        union hotfix_address address;
        if (opal_ifindextokindex(index) != module->interface ||
            opal_ifindextoaddr(index, &address.any, sizeof address) != OPAL_SUCCESS ||
            address.any.sa_family != family)
            continue;
        several |= any && !hotfix_same_address(last, &address);
        any = true;
        *last = address;
    }
    return several;
}

static bool peer_has_several_addresses(const struct link *link)
{
    for (size_t i = 0; i < link->peer->stock->address_count; i++) {
        struct hotfix_tcp_address other = hotfix_tcp_address(link->peer->stock, i);
        if (other.interface == link->destination_interface &&
            other.address.any.sa_family == link->destination.any.sa_family &&
            !hotfix_same_address(&other.address, &link->destination))
            return true;
    }
    return false;
}

/* A peer with one address may yet connect to us. With IPv6, stock may leave the source to the
 * kernel, which may choose the last. */
static enum hotfix_finding detect(const struct link *link)
{
    union hotfix_address last;
    int family = link->destination.any.sa_family;
    if (!find_last_address(link->module, family, &last))
        return HOTFIX_SOUND;
    return family == AF_INET && peer_has_several_addresses(link) ? HOTFIX_HIT : HOTFIX_EXPOSED;
}

RARELY_CALLED static int connect_from_alias(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                                            mca_btl_base_descriptor_t *descriptor,
                                            mca_btl_base_tag_t tag)
{
    lock_links();
    const struct link *link = link_of(endpoint);
    enum hotfix_finding finding = link ? detect(link) : HOTFIX_SOUND;
    if (finding != HOTFIX_SOUND) {
        RECORD_FINDING(FIX_tcp_second_address, finding,
                       "a connection from %s, which has several addresses", link->module->name);
        count_repair(FIX_tcp_second_address);
    }
    unlock_links();
    return next_send(btl, endpoint, descriptor, tag);
}

/* The repair is made in advance. This only notes the connections that need it. */
static int note_connections(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                            mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    return hotfix_tcp_has_socket(endpoint) ? next_send(btl, endpoint, descriptor, tag)
                                           : connect_from_alias(btl, endpoint, descriptor, tag);
}

static const char *why_unused(unsigned components)
{
    (void)components;
    union hotfix_address last;
    for (int i = 0; i < tcp_module_count * FAMILY_COUNT; i++)
        if (find_last_address(&tcp_modules[i / FAMILY_COUNT], families[i % FAMILY_COUNT], &last))
            return NULL;
    return "no interface of btl/tcp has several addresses";
}

static const char *arm(void)
{
    if (!hotfix_is_on(FIX_tcp_second_address))
        return NULL;
    /* It ends with one that has no source. */
    changes = calloc((size_t)tcp_module_count * FAMILY_COUNT + 1, sizeof *changes);
    if (!changes)
        return "memory is short";
    struct change *change = changes;
    for (int i = 0; i < tcp_module_count * FAMILY_COUNT; i++) {
        const struct hotfix_tcp_module *module = &tcp_modules[i / FAMILY_COUNT];
        int family = families[i % FAMILY_COUNT];
        union hotfix_address last, *source = hotfix_tcp_source(module, family);
        if (!source || !find_last_address(module, family, &last))
            continue;
        *change++ = (struct change){source, *source};
        HOTFIX_WRITE(*source, last);
        HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "%s connects from %s", module->name,
                       address_text(&last).text);
    }
    return NULL;
}

static void disarm(void)
{
    for (const struct change *change = changes; change && change->source; change++)
        HOTFIX_WRITE(*change->source, change->stock);
    free(changes);
    changes = NULL;
}

static const struct pml_hook hooks[] = {
    {TCP_HOOK(btl_send, next_send, note_connections, note_connections)}, {0}};

/* It is inner, so that it sees what has been diverted from a bad link. */
const struct pml_fix tcp_second_address_fix = {{FIX_tcp_second_address, arm, .disarm = disarm},
                                               .components = BTL_TCP,
                                               .why_unused = why_unused,
                                               .layer = LAYER_INNER,
                                               .hooks = hooks};
