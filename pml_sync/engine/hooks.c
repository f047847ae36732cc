/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/engine/hooks.h"

#include "common/host/pml_tcp.h"
#include "common/lib/assertion.h"
#include "ompi/mca/bml/base/base.h"
#include "opal/mca/btl/base/base.h"

#include <stdlib.h>

/* ob1 has no callbacks yet when the fixes are armed, so the hooks for a tag wait for it here. */
static struct arrival_hooks {
    mca_btl_base_module_recv_cb_fn_t outermost;
    mca_btl_base_module_recv_cb_fn_t *stock; /* the innermost hook's `next` */
} arrivals[HOTFIX_TAG_LIMIT];

static struct hotfix_patches bml_patches;
static mca_bml_base_module_register_fn_t stock_register;

/* ob1 registers its callbacks anew in every add_procs, while other threads may be receiving. */
static int register_callback(mca_btl_base_tag_t tag, mca_btl_base_module_recv_cb_fn_t callback,
                             void *data)
{
    if (tag >= HOTFIX_TAG_LIMIT || !arrivals[tag].outermost)
        return stock_register(tag, callback, data);
    *arrivals[tag].stock = callback;
    return stock_register(tag, arrivals[tag].outermost, data);
}

void release_arrivals(void)
{
    for (int tag = 0; tag < HOTFIX_TAG_LIMIT; tag++) {
        mca_btl_active_message_callback_t *now = &mca_btl_base_active_message_trigger[tag];
        if (arrivals[tag].outermost && now->cbfunc == arrivals[tag].outermost)
            HOTFIX_WRITE(now->cbfunc, *arrivals[tag].stock);
    }
    hotfix_undo(&bml_patches);
}

static bool hook_arrivals(struct hotfix_patches *patches, const struct pml_hook *hook, void *ours)
{
    HOTFIX_ASSERT(hook->place < HOTFIX_TAG_LIMIT);
    struct arrival_hooks *hooks = &arrivals[hook->place];
    if (!hooks->outermost)
        hooks->stock = hook->next;
    return HOTFIX_REPLACE(&bml_patches, mca_bml.bml_register, stock_register, register_callback) &&
           hotfix_replace(patches, &hooks->outermost, hook->next, ours, hook->name);
}

static bool hook_btls(struct hotfix_patches *patches, const struct pml_hook *hook, void *ours)
{
    opal_list_t *all = &mca_btl_base_modules_initialized;
    struct btl_function *nexts = NULL;
    if (hook->site == SITE_BTL) {
        nexts = calloc(opal_list_get_size(all) + 1, sizeof *nexts);
        *(struct btl_function **)hook->next = nexts;
        if (!nexts)
            return false;
    }
    mca_btl_base_selected_module_t *selected;
    OPAL_LIST_FOREACH (selected, all, mca_btl_base_selected_module_t) {
        mca_btl_base_module_t *btl = selected->btl_module;
        if (!(nexts ? hook->chooses(btl) : hotfix_is_tcp(btl)))
            continue;
        void *next = hook->next;
        if (nexts) {
            nexts->btl = btl;
            next = &nexts++->function;
        }
        if (!hotfix_replace(patches, (char *)btl + hook->place, next, ours, hook->name))
            return false;
    }
    return true;
}

static bool install(struct hotfix_patches *patches, const struct pml_hook *hook, void *ours)
{
    switch (hook->site) {
    case SITE_PML:
        return hotfix_replace(patches, (char *)&mca_pml + hook->place, hook->next, ours,
                              hook->name);
    case SITE_ARRIVAL:
        return hook_arrivals(patches, hook, ours);
    case SITE_IMPORT:
        return hotfix_redirect_in_libmpi(patches, hook->name, hook->next, ours);
    default:
        return hook_btls(patches, hook, ours);
    }
}

const char *install_hooks(struct hotfix_patches *patches, const struct pml_fix *fix,
                          unsigned components)
{
    for (const struct pml_hook *hook = fix->hooks; hook->site; hook++) {
        HOTFIX_ASSERT(hook->site == SITE_IMPORT || !hotfix_in(hotfix->peer_fixes, fix->base.id));
        HOTFIX_ASSERT(hook->site != SITE_TCP || fix->components == BTL_TCP);
        void *ours = hotfix_is_on(fix->base.id) ? hook->repair : hook->observe;
        if (ours && !(hook->only_with & ~components) && !install(patches, hook, ours))
            return hook->site == SITE_IMPORT ? "libmpi's calls of libopen-pal cannot be redirected"
                                             : "memory is short";
    }
    return NULL;
}

void remove_hooks(struct hotfix_patches *patches, const struct pml_fix *fix)
{
    hotfix_undo(patches);
    for (const struct pml_hook *hook = fix->hooks; hook->site; hook++)
        if (hook->site == SITE_BTL) {
            struct btl_function **nexts = hook->next;
            free(*nexts);
            *nexts = NULL;
        }
}
