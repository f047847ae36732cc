/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/engine/selection.h"

#include "common/host/patch.h"
#include "osc_ucxfix/engine/creation.h"
#include "osc_ucxfix/engine/fixes.h"

#include <limits.h>
#include <string.h>

struct choice {
    const ompi_osc_base_component_t *worker;  /* whose module the window gets */
    const ompi_osc_base_component_t *monitor; /* osc/monitoring, which wraps the worker, or NULL */
};

static struct hotfix_patches patches;
static bool has_been_queried;

/* osc/monitoring holds a selection of its own, in which we must not take part again. */
static _Thread_local bool delegating;
static _Thread_local struct choice chosen;

/* A query that osc/ucx declines sets UCX up anew and prints an error, so it is asked only once:
 * we note what it answers the framework. */
static ompi_osc_base_component_query_fn_t stock_ucx_query;
static _Thread_local int ucx_answer;

static int noted_ucx_query(ompi_win_t *win, void **base, size_t size, hotfix_unit_t unit,
                           ompi_communicator_t *comm, opal_info_t *info, int flavor)
{
    ucx_answer = stock_ucx_query(win, base, size, unit, comm, info, flavor);
    return ucx_answer;
}

/* If this fails, it is only asked twice. */
static void note_answers_of(ompi_osc_base_component_t *ucx)
{
    if (ucx)
        HOTFIX_REPLACE(&patches, ucx->osc_query, stock_ucx_query, noted_ucx_query);
}

/* The components start, and are queried, in the order of this list. One that comes after ours may
 * still fail to start and be unloaded, so that one is left until our own query. */
void selection_begin(void)
{
    ompi_osc_base_component_t *ucx = stock_loaded(STOCK_UCX);
    mca_base_component_list_item_t *item;
    OPAL_LIST_FOREACH (item, &ompi_osc_base_framework.framework_components,
                       mca_base_component_list_item_t) {
        if (item->cli_component == &mca_osc_ucxfix_component.osc_version)
            break;
        if ((const void *)item->cli_component == ucx)
            note_answers_of(ucx);
    }
    fixes_mark_idle();
}

void selection_end(void)
{
    hotfix_undo(&patches);
    has_been_queried = false;
}

static int priority_of(const ompi_osc_base_component_t *rival, const struct creation *new)
{
    if (rival->osc_query == noted_ucx_query)
        return ucx_answer;
    return rival->osc_query(new->win, new->base, new->size, new->unit, new->comm, new->info,
                            new->flavor);
}

/* The first of the highest priority, as in the framework's own choice. */
static struct choice stock_choice(const struct creation *new)
{
    struct choice choice = {0};
    int best = -1;
    mca_base_component_list_item_t *item;
    OPAL_LIST_FOREACH (item, &ompi_osc_base_framework.framework_components,
                       mca_base_component_list_item_t) {
        const ompi_osc_base_component_t *rival = (const void *)item->cli_component;
        if (rival == &mca_osc_ucxfix_component)
            continue;
        int priority = priority_of(rival, new);
        if (strcmp(rival->osc_version.mca_component_name, "monitoring") == 0) {
            choice.monitor = priority >= 0 ? rival : NULL;
        } else if (priority > best) {
            best = priority;
            choice.worker = rival;
        }
    }
    return choice;
}

static enum stock_component identify(const ompi_osc_base_component_t *component)
{
    for (int known = 0; component && known < STOCK_OTHER; known++)
        if (strcmp(component->osc_version.mca_component_name, stock_name(known)) == 0)
            return known;
    return component ? STOCK_OTHER : STOCK_NONE;
}

static int select_chosen(ompi_win_t *win, void **base, size_t size, hotfix_unit_t unit,
                         ompi_communicator_t *comm, opal_info_t *info, int flavor, int *model)
{
    if (!chosen.worker)
        return OMPI_ERR_NOT_SUPPORTED;
    delegating = true;
    int status = (chosen.monitor ? chosen.monitor : chosen.worker)
                     ->osc_select(win, base, size, unit, comm, info, flavor, model);
    delegating = false;
    return status;
}

int selection_query(ompi_win_t *win, void **base, size_t size, hotfix_unit_t unit,
                    ompi_communicator_t *comm, opal_info_t *info, int flavor)
{
    (void)win, (void)base, (void)size, (void)unit, (void)comm, (void)info, (void)flavor;
    note_answers_of(stock_loaded(STOCK_UCX));
    if (!__atomic_exchange_n(&has_been_queried, true, __ATOMIC_RELAXED))
        fixes_mark_idle();
    return !delegating && hotfix_layout_holds() ? INT_MAX : -1;
}

int selection_select(ompi_win_t *win, void **base, size_t size, hotfix_unit_t unit,
                     ompi_communicator_t *comm, opal_info_t *info, int flavor, int *model)
{
    const struct creation new = {win, base, size, unit, comm, info, flavor, model, NULL};
    chosen = stock_choice(&new);
    return create_window(&new, identify(chosen.worker), select_chosen);
}
