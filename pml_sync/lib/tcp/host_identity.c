/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/tcp/host_identity.h"

#include "common/host/runtime.h"
#include "common/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Its value is the stack, a space, and the name. */
static const char key[] = "hotfix.host";

struct stack {
    char text[32];
};

/* The running kernel, and the network namespace within it. */
static struct stack network_stack(void)
{
    struct stack stack = {""};
    char boot[9] = "";
    struct stat network;
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (!file)
        return stack;
    if (fgets(boot, sizeof boot, file) && stat("/proc/self/ns/net", &network) == 0)
        snprintf(stack.text, sizeof stack.text, "%s%lx", boot, (unsigned long)network.st_ino);
    fclose(file);
    return stack;
}

void publish_host_identity(void)
{
    char identity[128];
    snprintf(identity, sizeof identity, "%s %s", network_stack().text, hotfix_hostname());
    hotfix_runtime_publish(key, identity, strlen(identity));
}

/* Returns the stack, which the caller frees, with `name` pointing behind it. */
static char *fetch_identity(opal_process_name_t peer, const char **name)
{
    char *identity = hotfix_runtime_fetch_if_published(peer, key);
    char *space = identity ? strchr(identity, ' ') : NULL;
    if (!space) {
        free(identity);
        return NULL;
    }
    *space = '\0';
    *name = space + 1;
    return identity;
}

char *host_name_of(opal_process_name_t peer)
{
    const char *name = NULL;
    char *known = hotfix_runtime_hostname(peer);
    char *stack = known ? NULL : fetch_identity(peer, &name);
    if (stack)
        known = strdup(name);
    free(stack);
    return known;
}

enum whereabouts whereabouts_of(opal_process_name_t peer)
{
    const char *name = NULL;
    char *stack = fetch_identity(peer, &name);
    struct stack own = network_stack();
    enum whereabouts whereabouts = NOT_KNOWN;
    if (stack && stack[0] && own.text[0]) {
        bool same_stack = strcmp(stack, own.text) == 0;
        if (same_stack == (strcmp(name, hotfix_hostname()) == 0))
            whereabouts = same_stack ? HERE : ELSEWHERE;
    }
    free(stack);
    return whereabouts;
}
