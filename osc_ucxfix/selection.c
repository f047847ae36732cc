#include "osc_ucxfix/selection.h"

#include "common/host/components.h"
#include "common/host/osc_host.h"
#include "osc_ucxfix/fixes.h"
#include "osc_ucxfix/lib/own_window/own_window.h"

#include <limits.h>
#include <string.h>

struct choice {
    const ompi_osc_base_component_t *worker;  /* whose module the window gets */
    const ompi_osc_base_component_t *monitor; /* osc/monitoring, which wraps the worker, or NULL */
};

/* osc/monitoring holds a selection of its own, in which we must not take part again. */
static _Thread_local bool delegating;

/* A query that osc/ucx declines sets UCX up anew and prints an error, so it is asked only once:
 * we note what it answers the framework. */
static ompi_osc_base_component_query_fn_t stock_ucx_query;
static _Thread_local int ucx_answer;

static int noted_ucx_query(ompi_win_t *win, void **base, size_t size, int unit,
                           ompi_communicator_t *comm, opal_info_t *info, int flavor)
{
    ucx_answer = stock_ucx_query(win, base, size, unit, comm, info, flavor);
    return ucx_answer;
}

void selection_prepare(void)
{
    ompi_osc_base_component_t *ucx =
        (void *)hotfix_loaded_component(&ompi_osc_base_framework, "ucx");
    if (!ucx || ucx->osc_query == noted_ucx_query)
        return;
    stock_ucx_query = ucx->osc_query;
    ucx->osc_query = noted_ucx_query;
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
    static const char *const names[] = {
        [STOCK_UCX] = "ucx", [STOCK_RDMA] = "rdma", [STOCK_SM] = "sm", [STOCK_PT2PT] = "pt2pt"};
    for (int known = 0; component && known < STOCK_OTHER; known++)
        if (strcmp(component->osc_version.mca_component_name, names[known]) == 0)
            return known;
    return STOCK_OTHER;
}

int selection_free(ompi_win_t *win)
{
    struct window *window = window_of(win);
    int status = window->stock.osc_free(win);
    if (status == OMPI_SUCCESS)
        window_remove(window);
    return status;
}

/* osc/ucx of 5.0 files its endpoints under the peers' ranks in MPI_COMM_WORLD. In the Sessions
 * model every process then claims rank 0, and all traffic goes to one of them. */
static int call_stock_select(const struct window *window, struct choice choice,
                             const struct creation *new)
{
    bool lent = window->component == STOCK_UCX && window_has(window, FIX_ucx_sessions) &&
                host_lend_world_rank();
    delegating = true;
    int status = (choice.monitor ? choice.monitor : choice.worker)
                     ->osc_select(new->win, new->base, new->size, new->unit, new->comm, new->info,
                                  new->flavor, new->model);
    delegating = false;
    if (lent) {
        hotfix_count(FIX_ucx_sessions);
        host_take_back_world_rank();
    }
    return status;
}

static int make_stock_window(struct window *window, struct choice choice, struct creation new)
{
    if (!choice.worker)
        return OMPI_ERR_NOT_SUPPORTED;
    PMPI_Comm_rank(new.comm, &window->rank);
    window->unit = new.unit;
    window->on_one_node = !host_spans_nodes(new.comm);
    prepare_hints(window, &new);
    prepare_rdma_regions(window, &new);
    int status = call_stock_select(window, choice, &new);
    if (status != OMPI_SUCCESS)
        return status;

    ompi_osc_base_module_t *table = new.win->w_osc_module;
    window->stock = *table;
    table->osc_free = selection_free;
    mend_attach_refcount(window, table);
    mend_rdma_regions(window, table);
    mend_hints(window);
    mend_operations(window, table);
    mend_progress(window, table, choice.worker);
    return OMPI_SUCCESS;
}

/* The fix that calls for a window of our own, or HOTFIX_COUNT. All ranks find the same. */
static enum hotfix_id reason_for_own(const struct window *window, struct choice choice,
                                     const struct creation *new)
{
    int ranks;
    PMPI_Comm_size(new->comm, &ranks);
    if (!choice.worker && ranks == 1 && window_has(window, FIX_rma_single_process))
        return FIX_rma_single_process;
    if (window->component != STOCK_UCX)
        return HOTFIX_COUNT;
    if (window_has(window, FIX_ucx_joined_jobs) && host_spans_jobs(new->comm))
        return FIX_ucx_joined_jobs;
    if (window_has(window, FIX_ucx_dynamic_windows) && new->flavor == MPI_WIN_FLAVOR_DYNAMIC)
        return FIX_ucx_dynamic_windows;
    return HOTFIX_COUNT;
}

static bool make_own_window(struct window *window, enum hotfix_id fix, const struct creation *new)
{
    if (own_create(window, new, fix != FIX_rma_single_process) == MPI_SUCCESS) {
        operation_take_over(new->win->w_osc_module);
        hotfix_count(fix);
        return true;
    }
    if (new->win->w_group->grp_my_rank == 0)
        hotfix_say("%s: a rank could not start UCP or get memory, so a window %s",
                   hotfix_catalogue[fix].id,
                   fix == FIX_ucx_dynamic_windows ? "is left to stock" : "cannot be made");
    return false;
}

int selection_query(ompi_win_t *win, void **base, size_t size, int unit, ompi_communicator_t *comm,
                    opal_info_t *info, int flavor)
{
    (void)win, (void)base, (void)size, (void)unit, (void)comm, (void)info, (void)flavor;
    return !delegating && hotfix_layout_holds() ? INT_MAX : -1;
}

int selection_select(ompi_win_t *win, void **base, size_t size, int unit, ompi_communicator_t *comm,
                     opal_info_t *info, int flavor, int *model)
{
    const struct creation new = {win, base, size, unit, comm, info, flavor, model};
    struct window *window = window_add(win);
    if (!window)
        return OMPI_ERR_OUT_OF_RESOURCE;
    struct choice choice = stock_choice(&new);
    window->component = identify(choice.worker);
    window->fixes = hotfix_fixes_for(comm);
    enum hotfix_id fix = reason_for_own(window, choice, &new);
    if (fix != HOTFIX_COUNT && make_own_window(window, fix, &new))
        return OMPI_SUCCESS;
    /* Over several jobs, stock's window would send to the wrong processes. */
    int status = fix == FIX_ucx_joined_jobs ? OMPI_ERR_OUT_OF_RESOURCE
                                            : make_stock_window(window, choice, new);
    if (status != OMPI_SUCCESS)
        window_remove(window);
    return status;
}
