/* SPDX-License-Identifier: BSD-3-Clause */
#include "coll_safebasic/engine/module.h"

#include "coll_safebasic/engine/entries.h"
#include "coll_safebasic/engine/fixes.h"
#include "coll_safebasic/engine/offloads.h"
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/tags.h"

#include "ompi/runtime/mpiruntime.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The last module to be given up. Allocating one is a good part of what we add to MPI_Comm_dup. */
static safebasic_module_t *_Atomic spare;

static void construct(safebasic_module_t *module)
{
    size_t first = offsetof(safebasic_module_t, fixes);
    memset((char *)module + first, 0, offsetof(safebasic_module_t, triggers) - first);
    forget_rules(module);
    module->tag_alarm = HIGHEST_GRAPH_TAG;
}

static void destruct(safebasic_module_t *module)
{
    bool holds_stock = HOTFIX_COLL_SLOTS_HOLD_REFERENCES && module->slots_taken;
    for (int slot = 0; holds_stock && slot < HOTFIX_COLL_SLOTS; slot++)
        if (module->below[slot].module)
            OBJ_RELEASE(module->below[slot].module);
    if (!module->neighbors && !module->rooted_calls && !module->placement)
        return;
    free(module->neighbors);
    free(module->rooted_calls);
    free(module->placement);
}

static OBJ_CLASS_INSTANCE(safebasic_module_t, mca_coll_base_module_t, construct, destruct);

/* Takes over the caller's reference. `module` may be NULL. */
static void keep_as_spare(safebasic_module_t *module)
{
    safebasic_module_t *older = atomic_exchange(&spare, module);
    if (older)
        OBJ_RELEASE(older);
}

void safebasic_drop_spare_module(void)
{
    keep_as_spare(NULL);
}

static safebasic_module_t *new_module(void)
{
    safebasic_module_t *module = atomic_exchange(&spare, NULL);
    if (module &&
        __atomic_load_n(&module->super.super.obj_reference_count, __ATOMIC_ACQUIRE) == 1) {
        destruct(module);
        construct(module);
        return module;
    }
    /* Another thread is still freeing its communicator. */
    if (module)
        OBJ_RELEASE(module);
    return OBJ_NEW(safebasic_module_t);
}

static inline void leave_slot(safebasic_module_t *module, struct hotfix_coll_slot *table, int slot)
{
    HOTFIX_WRITE(table[slot], module->below[slot]);
    module->below[slot].module = NULL;
    module->slots_taken--;
    if (slot <= SCATTERV)
        module->han_kinds &= ~ONLY(slot);
}

static void leave_empty_and_offloaded_slots(safebasic_module_t *module, ompi_communicator_t *comm)
{
    struct hotfix_coll_slot *table = hotfix_coll_slots(comm);
    bool offloaded[HOTFIX_COLL_SLOTS] = {0};
    if (safebasic_stock.offloaded)
        module->leaves_offloaded = safebasic_mark_offloaded_slots(comm, module->below, offloaded);
    for (int slot = 0; slot < HOTFIX_COLL_SLOTS; slot++)
        if (offloaded[slot] || !module->below[slot].module)
            leave_slot(module, table, slot);
}

/* The references that stock's slots hold move into module->below with them. All slots are taken at
 * first, since that costs less than asking about each. */
static void take_slots(safebasic_module_t *module, ompi_communicator_t *comm)
{
    struct hotfix_coll_slot *table = hotfix_coll_slots(comm);
#pragma GCC unroll 3
    for (enum form form = BLOCKING; form < FORM_COUNT; form++)
#pragma GCC unroll 22
        for (enum kind kind = 0; kind < KIND_COUNT; kind++)
            HOTFIX_WRITE(
                table[slot_of(kind, form)],
                ((struct hotfix_coll_slot){safebasic_entries[kind][form], &module->super}));
    module->slots_taken = HOTFIX_COLL_SLOTS;
    if (safebasic_stock.offloaded || module->inter || !hotfix_coll_is_filled(module->below))
        leave_empty_and_offloaded_slots(module, comm);
    for (int kinds = safebasic_sound_kinds; kinds; kinds &= kinds - 1) {
        int slot = slot_of(__builtin_ctz((unsigned)kinds), BLOCKING);
        if (module->below[slot].module)
            leave_slot(module, table, slot);
    }
    hotfix_coll_add_references(&module->super, module->slots_taken);
}

/* Makes the table what it would be without us. One of our references stays, for the spare. */
static void give_slots_back(safebasic_module_t *module, struct hotfix_coll_slot *table)
{
    for (int kinds = safebasic_sound_kinds; kinds; kinds &= kinds - 1) {
        int slot = slot_of(__builtin_ctz((unsigned)kinds), BLOCKING);
        module->below[slot] = table[slot];
    }
    hotfix_coll_copy_slots(table, module->below);
    hotfix_coll_add_references(&module->super, 1 - module->slots_taken);
    module->slots_taken = 0;
    keep_as_spare(module);
}

static void disable_hidden(const safebasic_module_t *module, ompi_communicator_t *comm)
{
    mca_coll_base_module_t *previous = NULL;
    for (int slot = 0; slot < HOTFIX_COLL_SLOTS; slot++) {
        mca_coll_base_module_t *hidden = module->below[slot].module;
        if (hidden == previous || !hidden)
            continue;
        if (hidden->coll_module_disable)
            hidden->coll_module_disable(hidden, comm);
        previous = hidden;
    }
}

/* mca_coll_base_comm_unselect goes through the table from the allgather on, and disables and
 * releases the module in each slot. If ours is the top module, stock's get their slots back at the
 * first, and end as they would without us. */
static int disable(mca_coll_base_module_t *base, ompi_communicator_t *comm)
{
    safebasic_module_t *module = (safebasic_module_t *)base;
    struct hotfix_coll_slot *table = hotfix_coll_slots(comm);
    base->coll_module_disable = NULL;
    bool holds_every_slot = base->super.obj_reference_count == 1 + module->slots_taken;
    if (module->leaves_offloaded || !holds_every_slot || hotfix_coll_top_module(comm) != base) {
        disable_hidden(module, comm);
        return OMPI_SUCCESS;
    }
    give_slots_back(module, table);
    mca_coll_base_module_t *first = table[ALLGATHER].module;
    return first && first->coll_module_disable ? first->coll_module_disable(first, comm)
                                               : OMPI_SUCCESS;
}

/* Where slots hold no references, each module is disabled once, from the top down, and expects to
 * find the table as it left it. */
static int disable_in_turn(mca_coll_base_module_t *base, ompi_communicator_t *comm)
{
    safebasic_module_t *module = (safebasic_module_t *)base;
    struct hotfix_coll_slot *table = hotfix_coll_slots(comm);
    for (int slot = 0; slot < HOTFIX_COLL_SLOTS; slot++)
        if (table[slot].module == base)
            HOTFIX_WRITE(table[slot], module->below[slot]);
    OBJ_RETAIN(module);
    keep_as_spare(module);
    return OMPI_SUCCESS;
}

/* coll/cuda and coll/adapt hide who serves the reductions, but leave the gather alone. */
static void note_sync_and_han(safebasic_module_t *module, ompi_communicator_t *comm)
{
    mca_coll_base_module_t *gatherer = module->below[GATHER].module;
    enum stock stock = safebasic_stock_of(gatherer);
    if (stock == STOCK_SYNC) {
        module->sync = gatherer;
        gatherer = safebasic_past_sync(module, comm, GATHER).module;
        stock = safebasic_stock_of(gatherer);
    }
    if (stock != STOCK_HAN)
        return;
    module->han = gatherer;
    for (enum kind kind = 0; kind <= SCATTERV; kind++)
        if (kind != BARRIER && module->below[kind].module == gatherer)
            module->han_kinds |= ONLY(kind);
        else if (kind != BARRIER && hotfix_coll_functions(gatherer)[kind])
            module->hidden_han_kinds |= ONLY(kind);
}

static void note_steering(safebasic_module_t *module, ompi_communicator_t *comm)
{
    mca_coll_base_avail_coll_t *item;
    OPAL_LIST_FOREACH (item, hotfix_coll_enabled_modules(comm), mca_coll_base_avail_coll_t)
        if (safebasic_stock_of(item->ac_module) == STOCK_TUNED)
            module->tuned = item->ac_module;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        module->forced[kind] = (unsigned char)*safebasic_stock.tuned_algorithm[kind];
}

/* Modules are enabled in rising priority, so the communicator's table holds what we sit on. The
 * framework keeps every enabled module alive. */
static int enable(mca_coll_base_module_t *base, ompi_communicator_t *comm)
{
    safebasic_module_t *module = (safebasic_module_t *)base;
    hotfix_coll_copy_slots(module->below, hotfix_coll_slots(comm));
    module->inter = OMPI_COMM_IS_INTER(comm);
    module->size = hotfix_comm_local_group(comm)->grp_proc_count;
    module->peers = hotfix_comm_remote_group(comm)->grp_proc_count;
    module->wider = module->size > module->peers ? module->size : module->peers;
    module->next_tag = hotfix_coll_next_tag(comm);
    note_sync_and_han(module, comm);
    if (*safebasic_stock.tuned_has_rules)
        note_steering(module, comm);
    take_slots(module, comm);
    base->coll_module_disable = HOTFIX_COLL_SLOTS_HOLD_REFERENCES ? disable : disable_in_turn;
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
    safebasic_module_t *module = new_module();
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
