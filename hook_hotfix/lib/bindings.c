/* SPDX-License-Identifier: BSD-3-Clause */
#include "hook_hotfix/lib/bindings.h"

#include "common/host/imports.h"
#include "common/host/patch.h"

#include <stdlib.h>
#include <string.h>

static struct hotfix_binding *bindings;
static size_t count;
static _Atomic unsigned long long loads_seen;

static struct hotfix_binding *binding_named(const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(bindings[i].name, name) == 0)
            return &bindings[i];
    void *stock = hotfix_own_function((const void *)ompi_comm_free, name);
    struct hotfix_binding *more = stock ? realloc(bindings, (count + 1) * sizeof *more) : NULL;
    if (!more)
        return NULL;
    bindings = more;
    bindings[count] = (struct hotfix_binding){name, .stock = stock, .ours = stock};
    return &bindings[count++];
}

bool add_binding(const struct library_hook *hook)
{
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
    if (!count || loads == loads_seen)
        return true;
    bool done = hotfix_redirect_callers(bindings, count);
    loads_seen = loads;
    return done;
}

void restore_bindings(void)
{
    if (count)
        hotfix_restore_callers(bindings, count);
    free(bindings);
    bindings = NULL;
    count = loads_seen = 0;
}
