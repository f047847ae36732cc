#include "common/host/pml_tcp.h"

#include "common/host/runtime.h"
#include "opal/mca/btl/base/base.h"
#include "opal/util/if.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A published address. */
struct record {
    unsigned char bytes[16];
#if OMPI_MAJOR_VERSION >= 5
    uint32_t interface, prefix_length, bandwidth;
    uint16_t port;
#else
    uint16_t port, interface, users;
#endif
    uint8_t is_ipv6, unused;
};

opal_proc_t *hotfix_tcp_peer(const mca_btl_base_module_t *btl,
                             const struct mca_btl_base_endpoint_t *endpoint)
{
    const struct hotfix_tcp_endpoint *start = (const struct hotfix_tcp_endpoint *)endpoint;
    return start->btl == btl && start->peer && start->address ? start->peer->process : NULL;
}

static bool holds_bytes_of(const void *bytes, const union hotfix_address *address)
{
    if (address->any.sa_family == AF_INET)
        return memcmp(bytes, &address->v4.sin_addr, sizeof address->v4.sin_addr) == 0;
    return memcmp(bytes, &address->v6.sin6_addr, sizeof address->v6.sin6_addr) == 0;
}

bool hotfix_tcp_leads_to(const struct mca_btl_base_endpoint_t *endpoint,
                         const union hotfix_address *address)
{
    return holds_bytes_of(((const struct hotfix_tcp_endpoint *)endpoint)->address, address);
}

/* Each module is the storage of a variable that is named after its interface and link. */
static bool serves(const mca_btl_base_module_t *btl, const char *interface)
{
    for (int link = 0;; link++) {
        char name[64];
        snprintf(name, sizeof name, "btl_tcp_latency_%s:%d", interface, link);
        int index;
        const void *storage = NULL;
        if (mca_base_var_find_by_name(name, &index) != OPAL_SUCCESS ||
            mca_base_var_get_value(index, &storage, NULL, NULL) != OPAL_SUCCESS)
            return false;
        if (storage == &btl->btl_latency)
            return true;
    }
}

static bool find_interface(struct hotfix_tcp_module *module)
{
    for (int index = opal_ifbegin(); index >= 0; index = opal_ifnext(index)) {
        opal_ifindextoname(index, module->name, sizeof module->name);
        module->name[sizeof module->name - 1] = '\0';
        module->interface = opal_ifindextokindex(index);
        if (serves(module->btl, module->name))
            return true;
    }
    return false;
}

struct hotfix_tcp_module *hotfix_tcp_modules(int *count)
{
    opal_list_t *all = &mca_btl_base_modules_initialized;
    struct hotfix_tcp_module *modules = calloc(opal_list_get_size(all) + 1, sizeof *modules);
    *count = 0;
    if (!modules)
        return NULL;
    mca_btl_base_selected_module_t *selected;
    OPAL_LIST_FOREACH (selected, all, mca_btl_base_selected_module_t) {
        modules[*count].btl = selected->btl_module;
        if (strcmp(selected->btl_component->btl_version.mca_component_name, "tcp") == 0 &&
            find_interface(&modules[*count]))
            ++*count;
    }
    return modules;
}

static struct hotfix_tcp_address decode(const struct record *record)
{
    struct hotfix_tcp_address decoded;
    memset(&decoded, 0, sizeof decoded);
    decoded.interface = (int)record->interface;
    decoded.address.any.sa_family = record->is_ipv6 ? AF_INET6 : AF_INET;
    if (record->is_ipv6) {
        decoded.address.v6.sin6_port = record->port;
        memcpy(&decoded.address.v6.sin6_addr, record->bytes, sizeof(struct in6_addr));
    } else {
        decoded.address.v4.sin_port = record->port;
        memcpy(&decoded.address.v4.sin_addr, record->bytes, sizeof(struct in_addr));
    }
    return decoded;
}

struct hotfix_tcp_address *hotfix_tcp_published(opal_process_name_t process, int *count)
{
    char key[32];
    snprintf(key, sizeof key, "btl.tcp.%d.%d", OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION);
    size_t size = 0;
    struct record *records = (struct record *)hotfix_runtime_fetch(process, key, &size);
    size_t found = records && size % sizeof *records == 0 ? size / sizeof *records : 0;
    struct hotfix_tcp_address *addresses = found ? calloc(found, sizeof *addresses) : NULL;
    *count = addresses ? (int)found : 0;
    for (int i = 0; i < *count; i++)
        addresses[i] = decode(&records[i]);
    free(records);
    return addresses;
}

static bool is_of_interface(const union hotfix_address *stored, int interface)
{
    if (stored->any.sa_family != AF_INET && stored->any.sa_family != AF_INET6)
        return false;
    const void *bytes = stored->any.sa_family == AF_INET ? (const void *)&stored->v4.sin_addr
                                                         : (const void *)&stored->v6.sin6_addr;
    for (int index = opal_ifbegin(); index >= 0; index = opal_ifnext(index)) {
        union hotfix_address address;
        if (opal_ifindextokindex(index) == interface &&
            opal_ifindextoaddr(index, &address.any, sizeof address) == OPAL_SUCCESS &&
            address.any.sa_family == stored->any.sa_family && holds_bytes_of(bytes, &address))
            return true;
    }
    return false;
}

/* The address follows the public part of the module, whose size depends on CUDA support, so we
 * look for it. 4.1 has room for an IPv4 address and then an IPv6 one, and fills in only one. */
union hotfix_address *hotfix_tcp_source(const struct hotfix_tcp_module *module, int family)
{
    enum {
        SLACK = 32,
        ROOM = sizeof(struct sockaddr_storage),
        IPV6_SHIFT = OMPI_MAJOR_VERSION >= 5 ? 0 : ROOM
    };
    char *expected = (char *)(module->btl + 1);
    for (char *place = expected - SLACK; place <= expected + SLACK + IPV6_SHIFT; place += 8) {
        const union hotfix_address *stored = (union hotfix_address *)place;
        if (!is_of_interface(stored, module->interface))
            continue;
        if (stored->any.sa_family == family)
            return (union hotfix_address *)place;
        /* Only a build with IPv6 has the second room, and only it stores or asks for IPv6. */
        char *other = place + (family == AF_INET6 ? IPV6_SHIFT : -IPV6_SHIFT);
        return other != place ? (union hotfix_address *)other : NULL;
    }
    return NULL;
}

const char *hotfix_job_directory(void)
{
    return opal_process_info.job_session_dir;
}
