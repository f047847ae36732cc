#include "coll_safebasic/module.h"

#include "coll_safebasic/fixes.h"
#include "coll_safebasic/offloads.h"
#include "coll_safebasic/stock.h"
#include "coll_safebasic/stock_parameters.h"

#include "ompi/runtime/mpiruntime.h"

#include <stdlib.h>
#include <string.h>

static void construct(safebasic_module_t *module)
{
    size_t first = offsetof(safebasic_module_t, fixes);
    memset((char *)module + first, 0, offsetof(safebasic_module_t, below) - first);
}

static void destruct(safebasic_module_t *module)
{
    for (enum kind kind = 0; module->han && kind < KIND_COUNT; kind++)
        if (module->han_kinds & ONLY(kind))
            OBJ_RELEASE(module->below[kind].module);
    free(module->neighbors);
    free(module->rooted_calls);
    free(module->misplaced_roots);
}

static OBJ_CLASS_INSTANCE(safebasic_module_t, mca_coll_base_module_t, construct, destruct);

/* Leaves out each kind that a fix may have to repair however plain its arguments are. */
static void choose_routine_kinds(safebasic_module_t *module)
{
    int blocking = EVERY_KIND, nonblocking = EVERY_KIND & ~NEIGHBOR_ALLTOALLS;
    if (module->inter) {
        blocking &= ~REDUCE_SCATTERS;
        nonblocking &= ~(REDUCE_SCATTERS | ONLY(BARRIER) | ONLY(BCAST) | ONLY(REDUCE));
    }
    if (module->over_basic)
        blocking &= ~ONLY(SCATTER);
    if (module->over_inter)
        blocking &= ~INTER_VECTORS;
    blocking &= ~(module->han_kinds | module->hidden_han_kinds);
    /* These call other collectives, which an offload may take. See safebasic_byte_type. */
    if (safebasic_offloaded)
        blocking &= ~(module->inter ? UNIFORM : ONLY(ALLGATHER));
    if (module->size == 1)
        blocking &= ~ONLY(ALLTOALLW);
    if (safebasic_tags_are_narrow())
        blocking &= ~NEIGHBORS;
    module->routine[BLOCKING] = blocking;
    module->routine[NONBLOCKING] = nonblocking;
}

int safebasic_sound_kinds(void)
{
    return ONLY(BARRIER) | (safebasic_tags_are_narrow() ? 0 : NEIGHBORS & ~NEIGHBOR_UNIFORM);
}

/* Each slot that we take adds to the cost of making a communicator. */
static void take_slots(safebasic_module_t *module, struct hotfix_coll_slot *table)
{
    int sound = safebasic_sound_kinds(), taken = 0;
#pragma GCC unroll 3
    for (enum form form = BLOCKING; form < FORM_COUNT; form++)
#pragma GCC unroll 22
        for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
            struct hotfix_coll_slot *slot = &table[slot_of(kind, form)];
            if (!slot->module || (form == BLOCKING && (sound & ONLY(kind))))
                continue;
            hotfix_coll_add_references(slot->module, -1);
            *slot = (struct hotfix_coll_slot){safebasic_entries[kind][form], &module->super};
            taken++;
        }
    hotfix_coll_add_references(&module->super, taken);
}

static void take_slots_but_offloaded(safebasic_module_t *module, ompi_communicator_t *comm)
{
    struct hotfix_coll_slot *table = hotfix_coll_slots(comm);
    bool offloaded[HOTFIX_COLL_SLOTS] = {0};
    bool any = safebasic_offloaded && safebasic_mark_offloaded_slots(comm, offloaded);
    take_slots(module, table);
    for (int slot = 0; any && slot < HOTFIX_COLL_SLOTS; slot++)
        if (offloaded[slot] && table[slot].module == &module->super) {
            table[slot] = module->below[slot];
            hotfix_coll_add_references(table[slot].module, 1);
            hotfix_coll_add_references(&module->super, -1);
        }
}

/* han releases itself when it gives up a slot (see stock.c). */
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

/* coll/sync counts calls to time its barriers, but at MPI_PROC_NULL the ignored count decides
 * whether it sees one. The groups' own communicators keep their barriers. */
static void note_inter(safebasic_module_t *module, ompi_communicator_t *comm)
{
    if (module->sync && hotfix_in(module->fixes, FIX_coll_ignored_arguments))
        for (enum kind kind = 0; kind <= SCATTERV; kind++)
            if (hotfix_coll_functions(module->sync)[kind])
                module->below[kind] = hotfix_coll_slot_under(comm, module->sync, (int)kind);
    module->over_basic = safebasic_stock_of(module->below[GATHER].module) == STOCK_BASIC;
    module->over_inter = safebasic_stock_of(module->below[GATHER].module) == STOCK_INTER;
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
    safebasic_set_tag_alarm(module);

    /* coll/cuda and coll/adapt hide who serves the reductions, but leave the gather alone. */
    if (safebasic_stock_of(module->below[GATHER].module) == STOCK_SYNC)
        module->sync = module->below[GATHER].module;
    if (module->inter)
        note_inter(module, comm);
    else
        note_han(module, safebasic_past_sync(module, comm, GATHER).module);
    if (hotfix_coll_any_to_disable(comm))
        base->coll_module_disable = disable;
    choose_routine_kinds(module);
    for (enum kind kind = 0; *safebasic_stock.tuned_has_rules && kind < KIND_COUNT; kind++)
        module->forced[kind] = (unsigned char)*safebasic_stock.tuned_algorithm[kind];
    take_slots_but_offloaded(module, comm);
    return OMPI_SUCCESS;
}

mca_coll_base_module_t *safebasic_module_create(ompi_communicator_t *comm)
{
    hotfix_set fixes = hotfix_fixes_for(comm);
    if (hotfix_is_empty(fixes))
        return NULL;
    safebasic_module_t *module = OBJ_NEW(safebasic_module_t);
    /* A query cannot fail, and to go on without the fixes would hang the peers. */
    if (!module) {
        hotfix_say("out of memory for a communicator's collectives");
        ompi_mpi_abort(MPI_COMM_WORLD, MPI_ERR_NO_MEM);
        return NULL;
    }
    module->fixes = fixes;
    module->super.coll_module_enable = enable;
    return &module->super;
}
