/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/engine/fixes.h"

#include "common/host/components.h"
#include "pml_sync/engine/hooks.h"
#include "pml_sync/lib/tcp/peers.h"

#define HOTFIX(id, ...) extern const struct pml_fix id##_fix;
#include "common/catalogue/pml.def"
#undef HOTFIX

static const struct pml_fix *const fixes[] = {
#define HOTFIX(id, ...) &id##_fix,
#include "common/catalogue/pml.def"
#undef HOTFIX
};

enum {
    FIX_COUNT = sizeof fixes / sizeof *fixes
};

static struct hotfix_patches patches[FIX_COUNT];

/* Once the losers are closed, only the winner is loaded. Its name in
 * mca_pml_base_selected_component would not do, since pml/monitoring puts its own there. */
static unsigned components_in_use(void)
{
    if (hotfix_loaded_component(&ompi_pml_base_framework, "ob1"))
        return ANY_PML | PML_OB1 | (hotfix_tcp_is_in_use() ? BTL_TCP : 0);
    if (hotfix_loaded_component(&ompi_pml_base_framework, "cm"))
        return ANY_PML | PML_CM;
    return ANY_PML | (hotfix_loaded_component(&ompi_pml_base_framework, "ucx") ? PML_UCX : 0);
}

static const char *why_unused(const struct pml_fix *fix, unsigned in_use)
{
    if (fix->components & in_use)
        return fix->why_unused ? fix->why_unused(in_use) : NULL;
    if (fix->components == (PML_OB1 | PML_UCX))
        return "neither pml/ob1 nor pml/ucx is in use";
    if (fix->components == PML_UCX)
        return "pml/ucx is not in use";
    if (fix->components == PML_CM)
        return "pml/cm is not in use";
    return in_use & PML_OB1 ? "btl/tcp is not in use" : "pml/ob1 is not in use";
}

static void disarm(int index)
{
    remove_hooks(&patches[index], fixes[index]);
    hotfix_disarm(&fixes[index]->base);
}

static void arm(int index, unsigned in_use)
{
    const struct pml_fix *fix = fixes[index];
    const char *obstacle =
        hotfix_arm(&fix->base) ? install_hooks(&patches[index], fix, in_use) : NULL;
    if (obstacle) {
        disarm(index);
        hotfix_stand_down(fix->base.id, obstacle);
    }
}

void arm_peer_fixes(void)
{
    for (int i = 0; i < FIX_COUNT; i++)
        if (hotfix_in(hotfix->peer_fixes, fixes[i]->base.id))
            arm(i, 0);
}

void announce_fixes(void)
{
    unsigned loaded = components_in_use();
    for (int i = 0; i < FIX_COUNT; i++)
        if (fixes[i]->announce && hotfix_is_on(fixes[i]->base.id) && fixes[i]->components & loaded)
            fixes[i]->announce();
}

static hotfix_set wanted_on_tcp(void)
{
    hotfix_set wanted = {0};
    for (int i = 0; i < FIX_COUNT; i++)
        if (fixes[i]->components == BTL_TCP && hotfix_is_wanted(fixes[i]->base.id))
            hotfix_add(&wanted, fixes[i]->base.id);
    return wanted;
}

static void arm_if_of_use(int index, unsigned in_use)
{
    enum hotfix_id id = fixes[index]->base.id;
    const char *unused = why_unused(fixes[index], in_use);
    if (unused) {
        disarm(index);
        hotfix_not_in_use(id, unused);
    } else if (!hotfix_in(hotfix->peer_fixes, id)) {
        arm(index, in_use);
    }
}

void arm_local_fixes(void)
{
    unsigned in_use = components_in_use();
    if (in_use & BTL_TCP)
        watch_tcp_peers(wanted_on_tcp());
    for (int layer = LAYER_INNER; layer <= LAYER_OUTER; layer++)
        for (int i = 0; i < FIX_COUNT; i++)
            if (fixes[i]->layer == layer && hotfix_is_wanted(fixes[i]->base.id))
                arm_if_of_use(i, in_use);
}

/* Hooks lie on top of one another, so they are removed in the reverse order. */
void disarm_fixes(void)
{
    forget_tcp_peers();
    release_arrivals();
    for (int layer = LAYER_OUTER; layer >= LAYER_INNER; layer--)
        for (int i = FIX_COUNT - 1; i >= 0; i--)
            if (fixes[i]->layer == layer)
                disarm(i);
}
