/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/pml_tcp.h"

#include "common/host/variables.h"
#include "opal/mca/btl/base/base.h"
#include "opal/util/if.h"
#include "series_pml.h"

#include <stdlib.h>
#include <string.h>

static bool has_ipv6;

/* The bytes of an address in mca_btl_tcp_addr_t. */
static size_t address_room(void)
{
    return has_ipv6 ? sizeof(struct in6_addr) : HOTFIX_TCP_IPV4_ROOM;
}

bool hotfix_is_tcp(const mca_btl_base_module_t *btl)
{
    return strcmp(btl->btl_component->btl_version.mca_component_name, "tcp") == 0;
}

bool hotfix_tcp_is_in_use(void)
{
    mca_btl_base_selected_module_t *selected;
    OPAL_LIST_FOREACH (selected, &mca_btl_base_modules_initialized, mca_btl_base_selected_module_t)
        if (hotfix_is_tcp(selected->btl_module))
            return true;
    return false;
}

/* Each module is the storage of a variable that is named after its interface and link. */
static bool serves(const mca_btl_base_module_t *btl, const char *interface)
{
    for (int link = 0;; link++) {
        const void *storage = hotfix_variable("btl_tcp_latency_%s:%d", interface, link).storage;
        if (!storage || storage == &btl->btl_latency)
            return storage != NULL;
    }
}

/* Two interfaces may have the same address, so the name is the better witness. But an interface
 * that the job lists twice has two modules, and only the second has the variables. */
static bool find_interface(struct hotfix_tcp_module *module, bool by_name)
{
    for (int index = opal_ifbegin(); index >= 0; index = opal_ifnext(index)) {
        opal_ifindextoname(index, module->name, sizeof module->name);
        module->name[sizeof module->name - 1] = '\0';
        module->interface = opal_ifindextokindex(index);
        if ((!by_name || serves(module->btl, module->name)) &&
            (hotfix_tcp_source(module, AF_INET) || hotfix_tcp_source(module, AF_INET6)))
            return true;
    }
    return false;
}

const char *hotfix_tcp_modules(struct hotfix_tcp_module **modules, int *count)
{
    opal_list_t *all = &mca_btl_base_modules_initialized;
    has_ipv6 = hotfix_variable("btl_tcp_port_min_v6").storage != NULL;
    *count = 0;
    *modules = calloc(opal_list_get_size(all) + 1, sizeof **modules);
    if (!*modules)
        return "memory is short";
    mca_btl_base_selected_module_t *selected;
    OPAL_LIST_FOREACH (selected, all, mca_btl_base_selected_module_t) {
        if (!hotfix_is_tcp(selected->btl_module))
            continue;
        struct hotfix_tcp_module *module = &(*modules)[(*count)++];
        module->btl = selected->btl_module;
        if (!find_interface(module, true) && !find_interface(module, false))
            return "this btl/tcp's modules have an unknown layout";
    }
    return NULL;
}

static const char *entry_at(const struct hotfix_tcp_peer *peer, size_t index)
{
    return peer->addresses + index * (address_room() + sizeof(struct hotfix_tcp_address_end));
}

struct hotfix_tcp_address hotfix_tcp_address(const struct hotfix_tcp_peer *peer, size_t index)
{
    const char *entry = entry_at(peer, index);
    const struct hotfix_tcp_address_end *end = (const void *)(entry + address_room());
    union hotfix_address address = {.v6 = {.sin6_family = end->family, .sin6_port = end->port}};
    if (end->family == AF_INET)
        memcpy(&address.v4.sin_addr, entry, sizeof address.v4.sin_addr);
    else if (end->family == AF_INET6 && has_ipv6)
        memcpy(&address.v6.sin6_addr, entry, sizeof address.v6.sin6_addr);
    else
        address.any.sa_family = AF_UNSPEC;
    return (struct hotfix_tcp_address){address, end->interface};
}

/* The peer's count of addresses if it is none of them. */
static size_t destination_of(const struct hotfix_tcp_endpoint *endpoint)
{
    size_t index = 0;
    while (index < endpoint->peer->address_count &&
           entry_at(endpoint->peer, index) != endpoint->address)
        index++;
    return index;
}

const struct hotfix_tcp_peer *hotfix_tcp_peer(const endpoint_t *endpoint)
{
    const struct hotfix_tcp_endpoint *start = (const struct hotfix_tcp_endpoint *)endpoint;
    const struct hotfix_tcp_peer *peer = start->peer;
    if (!peer || strcmp(peer->super.super.obj_class->cls_name, "mca_btl_tcp_proc_t") != 0)
        return NULL;
    size_t destination = destination_of(start);
    bool leads_somewhere = destination < peer->address_count &&
                           hotfix_tcp_address(peer, destination).address.any.sa_family;
    return leads_somewhere ? peer : NULL;
}

endpoint_t *hotfix_tcp_endpoint(const struct hotfix_tcp_peer *peer,
                                const mca_btl_base_module_t *btl, size_t *destination)
{
    for (size_t i = 0; i < peer->endpoint_count; i++) {
        const struct hotfix_tcp_endpoint *start = (const void *)peer->endpoints[i];
        if (start->btl != btl)
            continue;
        *destination = destination_of(start);
        return *destination < peer->address_count ? peer->endpoints[i] : NULL;
    }
    return NULL;
}

static bool is_of_interface(const union hotfix_address *stored, int interface)
{
    for (int index = opal_ifbegin(); index >= 0; index = opal_ifnext(index)) {
        union hotfix_address address;
        if (opal_ifindextokindex(index) == interface &&
            opal_ifindextoaddr(index, &address.any, sizeof address) == OPAL_SUCCESS &&
            hotfix_same_address(stored, &address))
            return true;
    }
    return false;
}

/* The address follows the public part of the module, whose size depends on CUDA support, so we
 * look for it. */
union hotfix_address *hotfix_tcp_source(const struct hotfix_tcp_module *module, int family)
{
    enum {
        SLACK = 32,
        SHIFT = HOTFIX_TCP_IPV6_SOURCE_SHIFT
    };
    char *expected = (char *)(module->btl + 1);
    for (char *place = expected - SLACK; place <= expected + SLACK + SHIFT; place += 8) {
        const union hotfix_address *stored = (union hotfix_address *)place;
        if (!is_of_interface(stored, module->interface))
            continue;
        if (stored->any.sa_family == family)
            return (union hotfix_address *)place;
        /* Only a build with IPv6 has the second room. */
        char *other = place + (family == AF_INET6 ? SHIFT : -SHIFT);
        return has_ipv6 && other != place ? (union hotfix_address *)other : NULL;
    }
    return NULL;
}

const char *hotfix_job_directory(void)
{
    return opal_process_info.job_session_dir;
}
