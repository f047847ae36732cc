/* Where an interface has several addresses, 4.1's btl/tcp connects from the first, while its peers
 * expect the last and drop the connection. We make it connect from the last. */
#include "common/host/runtime.h"
#include "pml_sync/fixes.h"
#include "pml_sync/sockets.h"
#include "pml_sync/tcp_peers.h"

#include <stdlib.h>

static void use_last_address(const struct hotfix_tcp_module *module, int family,
                             const struct hotfix_tcp_address *published, int count)
{
    const union hotfix_address *first = NULL, *last = NULL;
    for (int i = 0; i < count; i++) {
        if (published[i].interface != module->interface ||
            published[i].address.any.sa_family != family)
            continue;
        last = &published[i].address;
        first = first ? first : last;
    }
    if (!first || same_address(first, last))
        return;
    union hotfix_address *source = hotfix_tcp_source(module, family);
    if (!source)
        return;
    *source = *last;
    *(family == AF_INET ? &source->v4.sin_port : &source->v6.sin6_port) = 0;
    hotfix_count(FIX_tcp_second_address);
}

void tcp_second_address_start(void)
{
    if (!hotfix_is_on(FIX_tcp_second_address))
        return;
    int module_count, count = 0;
    const struct hotfix_tcp_module *modules = tcp_modules(&module_count);
    struct hotfix_tcp_address *published =
        module_count ? hotfix_tcp_published(hotfix_runtime_self(), &count) : NULL;
    for (int i = 0; i < module_count; i++) {
        use_last_address(&modules[i], AF_INET, published, count);
        use_last_address(&modules[i], AF_INET6, published, count);
    }
    free(published);
}
