/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/patch.h"

#include "common/host/imports.h"
#include "common/lib/assertion.h"
#include "common/state.h"

#include <errno.h>
#include <link.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct hotfix_patch {
    void **entry, *before, *ours;
    const char *name;
    struct hotfix_patch *older;
};

/* The loader makes the whole pages of a RELRO segment read-only. */
static int protects_page(struct dl_phdr_info *library, size_t size, void *page)
{
    uintptr_t mask = ~((uintptr_t)getpagesize() - 1);
    (void)size;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        uintptr_t start = library->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_GNU_RELRO && (uintptr_t)page >= (start & mask) &&
            (uintptr_t)page < ((start + segment->p_memsz) & mask))
            return 1;
    }
    return 0;
}

/* A tool such as GOTCHA makes such pages writable once, and counts on that ever after. So the
 * kernel is asked to add 0 to the entry, which it refuses on a read-only page. */
static bool is_writable(void **entry)
{
    int nobody = 0, programs_errno = errno;
    long woken = syscall(SYS_futex, &nobody, FUTEX_WAKE_OP_PRIVATE, 0, NULL, entry,
                         FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0));
    errno = programs_errno;
    return woken >= 0;
}

static bool overwrite(void **entry, void *value)
{
    size_t size = (size_t)getpagesize();
    void *page = (void *)((uintptr_t)entry & ~(size - 1));
    bool read_only = dl_iterate_phdr(protects_page, page) && !is_writable(entry);
    if (read_only && mprotect(page, size, PROT_READ | PROT_WRITE) != 0)
        return false;
    __atomic_store_n(entry, value, __ATOMIC_RELEASE);
    if (read_only)
        mprotect(page, size, PROT_READ);
    return true;
}

/* `function` is what the caller of `ours` should go on to, or NULL for what the entry holds. */
static bool apply(struct hotfix_patches *patches, struct hotfix_patch change, void *stock,
                  void *function)
{
    change.before = __atomic_load_n(change.entry, __ATOMIC_ACQUIRE);
    if (change.before == change.ours)
        return true;
    if (stock)
        memcpy(stock, function ? &function : &change.before, sizeof function);
    struct hotfix_patch *record = malloc(sizeof *record);
    if (!record || !overwrite(change.entry, change.ours)) {
        free(record);
        return false;
    }
    *record = change;
    record->older = patches->newest;
    patches->newest = record;
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "replaced %s", change.name);
    return true;
}

/* Two entries may share a page, whose protection changes, so all plugins take one lock. */
static bool apply_locked(struct hotfix_patches *patches, struct hotfix_patch change, void *stock,
                         void *function)
{
    pthread_mutex_lock(&hotfix->patch_lock);
    bool done = apply(patches, change, stock, function);
    pthread_mutex_unlock(&hotfix->patch_lock);
    return done;
}

bool hotfix_replace(struct hotfix_patches *patches, void *entry, void *stock, void *ours,
                    const char *name)
{
    struct hotfix_patch change = {.entry = entry, .ours = ours, .name = name};
    return apply_locked(patches, change, stock, NULL);
}

bool hotfix_redirect_import(struct hotfix_patches *patches, const void *code, const char *symbol,
                            void *stock, void *ours)
{
    struct hotfix_patch change = {
        .entry = hotfix_import_slot(code, symbol), .ours = ours, .name = symbol};
    if (!change.entry)
        return false;
    HOTFIX_ASSERT(hotfix->redirects);
    /* The slot may still lead to the lazy binder, which would overwrite our change. */
    void *function = __atomic_load_n(change.entry, __ATOMIC_ACQUIRE);
    if (hotfix_in_same_object(code, function))
        function = hotfix_function_beside(code, symbol);
    return function && apply_locked(patches, change, stock, function);
}

bool hotfix_redirect_in_libmpi(struct hotfix_patches *patches, const char *symbol, void *stock,
                               void *ours)
{
    const void *libraries[] = {hotfix_code_of_internals(), hotfix_code_of_bindings()};
    size_t count = hotfix_in_same_object(libraries[0], libraries[1]) ? 1 : 2;
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (!hotfix_import_slot(libraries[i], symbol))
            continue;
        if (!hotfix_redirect_import(patches, libraries[i], symbol, stock, ours))
            return false;
        found = true;
    }
    return found;
}

struct bindings {
    const struct hotfix_binding *items;
    size_t count;
    bool restores;
};

static bool change_import(struct hotfix_import import, void *data)
{
    const struct bindings *all = data;
    bool has_prefix = import.symbol[0] == 'P';
    for (const struct hotfix_binding *one = all->items; one < all->items + all->count; one++) {
        if (strcmp(import.symbol, one->name + !has_prefix) != 0)
            continue;
        if (all->restores && *import.slot == one->ours)
            overwrite(import.slot, one->stock);
        if (!all->restores &&
            (import.is_unbound ? !one->is_profiled[has_prefix] : *import.slot == one->stock))
            return overwrite(import.slot, one->ours);
    }
    return true;
}

static bool change_callers(struct bindings all)
{
    pthread_mutex_lock(&hotfix->patch_lock);
    bool done = hotfix_each_mpi_import(change_import, &all);
    pthread_mutex_unlock(&hotfix->patch_lock);
    for (size_t i = 0; i < all.count && done; i++)
        HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "%s the callers' imports of %s",
                       all.restores ? "restored" : "replaced", all.items[i].name + 1);
    return done;
}

bool hotfix_redirect_callers(struct hotfix_binding *bindings, size_t count)
{
    HOTFIX_ASSERT(hotfix->redirects);
    for (size_t i = 0; i < count; i++)
        for (int has_prefix = 0; has_prefix <= 1; has_prefix++) {
            void *first = hotfix_global_function(bindings[i].name + !has_prefix);
            bindings[i].is_profiled[has_prefix] = first && first != bindings[i].stock;
        }
    return change_callers((struct bindings){bindings, count, false});
}

void hotfix_restore_callers(struct hotfix_binding *bindings, size_t count)
{
    change_callers((struct bindings){bindings, count, true});
}

void hotfix_undo(struct hotfix_patches *patches)
{
    pthread_mutex_lock(&hotfix->patch_lock);
    while (patches->newest) {
        struct hotfix_patch *record = patches->newest;
        if (*record->entry == record->ours && overwrite(record->entry, record->before))
            HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "restored %s", record->name);
        patches->newest = record->older;
        free(record);
    }
    pthread_mutex_unlock(&hotfix->patch_lock);
}
