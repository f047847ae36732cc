#include "coll_safebasic/engine/module.h"

#include "coll_safebasic/engine/entries.h"
#include "coll_safebasic/engine/fixes.h"
#include "coll_safebasic/engine/offloads.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/tags.h"

#include "ompi/runtime/mpiruntime.h"

#include <stdlib.h>
#include <string.h>

static void construct(safebasic_module_t *module)
{
    size_t first = offsetof(safebasic_module_t, fixes);
    memset((char *)module + first, 0, offsetof(safebasic_module_t, triggers) - first);
    forget_rules(module);
    module->tag_alarm = HIGHEST_GRAPH_TAG;
}

static void destruct(safebasic_module_t *module)
{
    for (enum kind kind = 0; module->han && kind < KIND_COUNT; kind++)
        if (module->han_kinds & ONLY(kind))
            OBJ_RELEASE(module->below[kind].module);
    free(module->neighbors);
    free(module->rooted_calls);
    free(module->placement);
}

static OBJ_CLASS_INSTANCE(safebasic_module_t, mca_coll_base_module_t, construct, destruct);

/* Each slot that we take adds to the cost of making a communicator. */
static void take_slots(safebasic_module_t *module, struct hotfix_coll_slot *table)
{
    int sound = safebasic_sound_kinds, taken = 0;
#pragma GCC unroll 3
    for (enum form form = BLOCKING; form < FORM_COUNT; form++)
#pragma GCC unroll 22
        for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
            struct hotfix_coll_slot *slot = &table[slot_of(kind, form)];
            if (!slot->module || (form == BLOCKING && (sound & ONLY(kind))))
                continue;
            hotfix_coll_add_references(slot->module, -1);
            HOTFIX_WRITE(slot->function, safebasic_entries[kind][form]);
            HOTFIX_WRITE(slot->module, &module->super);
            taken++;
        }
    hotfix_coll_add_references(&module->super, taken);
}

static void take_slots_but_offloaded(safebasic_module_t *module, ompi_communicator_t *comm)
{
    struct hotfix_coll_slot *table = hotfix_coll_slots(comm);
    bool offloaded[HOTFIX_COLL_SLOTS] = {0};
    bool any = safebasic_stock.offloaded && safebasic_mark_offloaded_slots(comm, offloaded);
    take_slots(module, table);
    for (int slot = 0; any && slot < HOTFIX_COLL_SLOTS; slot++)
        if (offloaded[slot] && table[slot].module == &module->super) {
            HOTFIX_WRITE(table[slot], module->below[slot]);
            hotfix_coll_add_references(table[slot].module, 1);
            hotfix_coll_add_references(&module->super, -1);
        }
}

/* han releases itself when it gives up a slot (see lib/stock.c). */
static void note_han(safebasic_module_t *module, mca_coll_base_module_t *han)
{
    if (!han || safebasic_stock_of(han) != STOCK_HAN)
        return;
    module->han = han;
    for (enum kind kind = 0; kind <= SCATTERV; kind++)
        if (kind != BARRIER && module->below[kind].module == han) {
            module->han_kinds |= ONLY(kind);
            OBJ_RETAIN(han);
        } else if (kind != BARRIER && hotfix_coll_functions(han)[kind]) {
            module->hidden_han_kinds |= ONLY(kind);
        }
}

/* The framework disables only the modules that are in the table, once for each of their slots. */
static int disable(mca_coll_base_module_t *base, ompi_communicator_t *comm)
{
    safebasic_module_t *module = (safebasic_module_t *)base;
    base->coll_module_disable = NULL;
    mca_coll_base_module_t *previous = NULL;
    for (int slot = 0; slot < HOTFIX_COLL_SLOTS; slot++) {
        mca_coll_base_module_t *hidden = module->below[slot].module;
        if (hidden == previous || !hidden)
            continue;
        if (hidden->coll_module_disable)
            hidden->coll_module_disable(hidden, comm);
        previous = hidden;
    }
    return OMPI_SUCCESS;
}

/* Modules are enabled in rising priority, so the communicator's table holds what we sit on. The
 * framework keeps every enabled module alive. */
static int enable(mca_coll_base_module_t *base, ompi_communicator_t *comm)
{
    safebasic_module_t *module = (safebasic_module_t *)base;
    memcpy(module->below, hotfix_coll_slots(comm), sizeof module->below);
    module->inter = OMPI_COMM_IS_INTER(comm);
    module->size = hotfix_comm_local_group(comm)->grp_proc_count;
    module->peers = hotfix_comm_remote_group(comm)->grp_proc_count;
    module->wider = module->size > module->peers ? module->size : module->peers;
    module->next_tag = hotfix_coll_next_tag(comm);

    /* coll/cuda and coll/adapt hide who serves the reductions, but leave the gather alone. */
    if (safebasic_stock_of(module->below[GATHER].module) == STOCK_SYNC)
        module->sync = module->below[GATHER].module;
    if (!module->inter)
        note_han(module, safebasic_past_sync(module, comm, GATHER).module);
    if (hotfix_coll_any_to_disable(comm))
        base->coll_module_disable = disable;
    for (enum kind kind = 0; *safebasic_stock.tuned_has_rules && kind < KIND_COUNT; kind++)
        module->forced[kind] = (unsigned char)*safebasic_stock.tuned_algorithm[kind];
    take_slots_but_offloaded(module, comm);
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "coll/safebasic takes a communicator of %d ranks%s",
                   module->size, module->han ? ", above coll/han" : "");
    return OMPI_SUCCESS;
}

mca_coll_base_module_t *safebasic_module_create(ompi_communicator_t *comm)
{
    hotfix_set fixes = hotfix_intersection(hotfix_fixes_for(comm), safebasic_armed);
    bool repairs = !hotfix_is_empty(fixes);
    if (!repairs && hotfix_is_empty(hotfix_intersection(hotfix->observed, safebasic_armed)))
        return NULL;
    safebasic_module_t *module = OBJ_NEW(safebasic_module_t);
    /* A query cannot fail, and to go on without the fixes would hang the peers. */
    if (!module && repairs) {
        hotfix_say("out of memory for a communicator's collectives");
        ompi_mpi_abort(MPI_COMM_WORLD, MPI_ERR_NO_MEM);
    }
    if (!module)
        return NULL;
    module->fixes = fixes;
    module->super.coll_module_enable = enable;
    return &module->super;
}
