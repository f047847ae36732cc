/* SPDX-License-Identifier: BSD-3-Clause */
/* An offload takes or declines a call rank by rank, by that rank's datatype and memory. Arguments
 * that we rewrote would split the ranks between two modules, so it must get the user's.
 *
 * We sit just under it, where the calls that it declines still come to us. If it has too low a
 * priority for that, we leave its slots alone. */
#include "coll_safebasic/engine/offloads.h"

#include "coll_safebasic/engine/fixes.h"
#include "coll_safebasic/lib/names.h"
#include "coll_safebasic/lib/stock_parameters.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum role {
    UNKNOWN,
    SERVES,        /* every call that it gets */
    MAY_DECLINE,   /* to the module under it */
    ONLY_SURROUNDS /* does not compete with an offload */
};

static enum role role_of(const char *component)
{
    static const struct {
        const char *name;
        enum role role;
    } known[] = {{"basic", SERVES},
                 {"libnbc", SERVES},
                 {"tuned", SERVES},
                 {"han", MAY_DECLINE},
                 {"adapt", MAY_DECLINE},
                 {"sm", MAY_DECLINE},
                 {"self", ONLY_SURROUNDS},
                 {"inter", ONLY_SURROUNDS},
                 {"sync", ONLY_SURROUNDS},
                 {HOTFIX_COLL_FOR_GPUS, ONLY_SURROUNDS},
                 {"ftagree", ONLY_SURROUNDS},
                 {"monitoring", ONLY_SURROUNDS},
                 {"safebasic", ONLY_SURROUNDS}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(component, known[i].name) == 0)
            return known[i].role;
    return UNKNOWN;
}

int safebasic_find_offloads(int priority)
{
    opal_list_t *components = &ompi_coll_base_framework.framework_components;
    mca_base_component_list_item_t *item;
    int highest_repaired = 0;
    OPAL_LIST_FOREACH (item, components, mca_base_component_list_item_t) {
        const char *name = item->cli_component->mca_component_name;
        int its = safebasic_number_or(name, "priority", 0);
        if ((role_of(name) == SERVES || role_of(name) == MAY_DECLINE) && its > highest_repaired)
            highest_repaired = its;
    }
    OPAL_LIST_FOREACH (item, components, mca_base_component_list_item_t) {
        const char *name = item->cli_component->mca_component_name;
        if (role_of(name) != UNKNOWN || !safebasic_number_or(name, "enable", 1))
            continue;
        int its = safebasic_number_or(name, "priority", 0);
        /* Those two then take all of its calls. 6.0 has coll/xhc and coll/acoll there. */
        if (safebasic_number_or(name, "priority", INT_MAX) <
            MIN(safebasic_priority_of("basic"), safebasic_priority_of("libnbc")))
            continue;
        safebasic_stock.offloaded = true;
        int under = (its < HOTFIX_COLL_TOP_PRIORITY ? its : HOTFIX_COLL_TOP_PRIORITY) - 1;
        if (under > highest_repaired && under < priority)
            priority = under;
    }
    return priority;
}

bool safebasic_mark_offloaded_slots(ompi_communicator_t *comm, const struct hotfix_coll_slot *slots,
                                    bool marks[HOTFIX_COLL_SLOTS])
{
    bool any = false;
    mca_coll_base_avail_coll_t *item;
    OPAL_LIST_FOREACH (item, hotfix_coll_enabled_modules(comm), mca_coll_base_avail_coll_t) {
        enum role role = role_of(item->ac_component_name);
        any |= role == UNKNOWN;
        for (int slot = 0; any && role <= SERVES && slot < HOTFIX_COLL_SLOTS; slot++)
            if (hotfix_coll_functions(item->ac_module)[slot] ||
                slots[slot].module == item->ac_module)
                marks[slot] = role == UNKNOWN;
    }
    return any;
}

static void print_calls(FILE *stream, ompi_communicator_t *comm, mca_coll_base_module_t *module)
{
    static const char *const formats[FORM_COUNT] = {" %s", " i%s", " %s_init"};
    for (enum form form = BLOCKING; form < FORM_COUNT; form++)
        for (enum kind kind = 0; kind < KIND_COUNT; kind++)
            if (hotfix_coll_slots(comm)[slot_of(kind, form)].module == module &&
                (form != BLOCKING || !(ONLY(kind) & safebasic_sound_kinds)))
                fprintf(stream, formats[form], safebasic_kind_name(kind));
}

/* For `ompi-hotfix status`: a line for each other module of `comm`, with its name, whether it is
 * "above" or "below" ours, and the calls that go to it instead of us. */
HOTFIX_EXPORT void mca_coll_safebasic_print_reach(FILE *stream, const char *prefix, MPI_Comm comm);

void mca_coll_safebasic_print_reach(FILE *stream, const char *prefix, MPI_Comm comm)
{
    const char *place = "below";
    if (hotfix_is_empty(hotfix_union(hotfix_fixes_for(comm), hotfix->observed)))
        return;
    mca_coll_base_avail_coll_t *item;
    OPAL_LIST_FOREACH (item, hotfix_coll_enabled_modules(comm), mca_coll_base_avail_coll_t) {
        if (strcmp(item->ac_component_name, "safebasic") == 0) {
            place = "above";
            continue;
        }
        fprintf(stream, "%s%s %s", prefix, item->ac_component_name, place);
        print_calls(stream, comm, item->ac_module);
        fputc('\n', stream);
    }
}
