#include "coll_safebasic/module.h"

#include "coll_safebasic/fixes.h"
#include "coll_safebasic/stock.h"
#include "common/host/coll_request.h"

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
    if (module->size == 1)
        blocking &= ~ONLY(ALLTOALLW);
    if (safebasic_tags_are_narrow())
        blocking &= ~NEIGHBORS;
    module->routine[BLOCKING] = blocking;
    module->routine[NONBLOCKING] = nonblocking;
}

/* Each slot that we take adds to the cost of making a communicator. */
static void take_slots(safebasic_module_t *module, struct hotfix_coll_slot *table)
{
    int sound = ONLY(BARRIER) | (safebasic_tags_are_narrow() ? 0 : NEIGHBORS & ~NEIGHBOR_UNIFORM);
    int taken = 0;
#pragma GCC unroll 3
    for (enum form form = BLOCKING; form < FORM_COUNT; form++)
#pragma GCC unroll 22
        for (enum kind kind = 0; kind < KIND_COUNT; kind++)
            if (table[slot_of(kind, form)].module && !(form == BLOCKING && (sound & ONLY(kind)))) {
                hotfix_coll_take_slot(&table[slot_of(kind, form)], safebasic_entries[kind][form],
                                      &module->super);
                taken++;
            }
    module->super.super.obj_reference_count += taken;
}

/* han releases itself when it gives up a slot (see stock.c). */
static void note_han(safebasic_module_t *module, mca_coll_base_module_t *han)
{
    if (!safebasic_is_stock(han, STOCK_HAN))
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
    module->over_basic = safebasic_is_stock(module->below[GATHER].module, STOCK_BASIC);
    module->over_inter = safebasic_is_stock(module->below[GATHER].module, STOCK_INTER);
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
    if (safebasic_is_stock(module->below[GATHER].module, STOCK_SYNC))
        module->sync = module->below[GATHER].module;
    if (module->inter)
        note_inter(module, comm);
    else
        note_han(module, safebasic_past_sync(module, comm, GATHER).module);
    if (hotfix_coll_any_to_disable(comm))
        base->coll_module_disable = disable;
    choose_routine_kinds(module);
    take_slots(module, hotfix_coll_slots(comm));
    return OMPI_SUCCESS;
}

mca_coll_base_module_t *safebasic_module_create(ompi_communicator_t *comm)
{
    hotfix_set fixes = hotfix_fixes_for(comm);
    if (!fixes || !hotfix_coll_request_fits())
        return NULL;
    safebasic_module_t *module = OBJ_NEW(safebasic_module_t);
    if (!module)
        return NULL;
    module->fixes = fixes;
    module->super.coll_module_enable = enable;
    return &module->super;
}
