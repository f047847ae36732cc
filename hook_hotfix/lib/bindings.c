/* SPDX-License-Identifier: BSD-3-Clause */
#include "hook_hotfix/lib/bindings.h"

#include "common/host/imports.h"
#include "common/host/patch.h"
#include "common/lib/assertion.h"

#include <stdlib.h>
#include <string.h>

static struct hotfix_binding *bindings;
static size_t count;
static unsigned long long loads_seen;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct hotfix_binding *find_binding(const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(bindings[i].name, name) == 0)
            return &bindings[i];
    return NULL;
}

static struct hotfix_binding *binding_named(const char *name)
{
    struct hotfix_binding *known = find_binding(name);
    if (known)
        return known;
    void *stock = hotfix_own_function(hotfix_code_of_bindings(), name);
    struct hotfix_binding *more = stock ? realloc(bindings, (count + 1) * sizeof *more) : NULL;
    if (!more)
        return NULL;
    bindings = more;
    bindings[count] = (struct hotfix_binding){name, .stock = stock, .ours = stock};
    return &bindings[count++];
}

bool add_binding(const struct library_hook *hook)
{
    if (hook->is_left_out)
        return true;
    struct hotfix_binding *binding = binding_named(hook->name);
    if (!binding)
        return false;
    memcpy(hook->next, &binding->ours, sizeof binding->ours);
    binding->ours = hook->ours;
    return true;
}

bool redirect_bindings(void)
{
    unsigned long long loads = hotfix_objects_loaded();
    pthread_mutex_lock(&lock);
    bool done = !count || loads == loads_seen || hotfix_redirect_callers(bindings, count);
    loads_seen = loads;
    pthread_mutex_unlock(&lock);
    return done;
}

bool redirect_more_bindings(const struct library_hook *hooks)
{
    bool added = true;
    pthread_mutex_lock(&lock);
    for (; hooks->name && added; hooks++) {
        HOTFIX_ASSERT(!find_binding(hooks->name)); /* its callers would keep the earlier hook */
        added = add_binding(hooks);
    }
    loads_seen = 0;
    pthread_mutex_unlock(&lock);
    return added && redirect_bindings();
}

void restore_bindings(void)
{
    if (count)
        hotfix_restore_callers(bindings, count);
    free(bindings);
    bindings = NULL;
    count = loads_seen = 0;
}
