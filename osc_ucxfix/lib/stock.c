/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/lib/stock.h"

#include "common/host/components.h"
#include "common/host/osc_ops.h"
#include "common/host/patch.h"
#include "common/host/variables.h"
#include "osc_ucxfix/lib/pieces.h"

#include <sys/param.h>

const char *stock_name(enum stock_component component)
{
    static const char *const names[] = {
        [STOCK_UCX] = "ucx",     [STOCK_RDMA] = "rdma",   [STOCK_SM] = "sm",
        [STOCK_PT2PT] = "pt2pt", [STOCK_OTHER] = "other", [STOCK_NONE] = "none"};
    return names[component];
}

static ompi_osc_base_component_t *excluded[STOCK_NONE + 1];

ompi_osc_base_component_t *stock_loaded(enum stock_component component)
{
    const void *listed = hotfix_loaded_component(&ompi_osc_base_framework, stock_name(component));
    return listed ? (void *)listed : excluded[component];
}

bool stock_load_excluded(enum stock_component component)
{
    if (stock_loaded(component))
        return true;
    ompi_osc_base_component_t *loaded =
        (void *)hotfix_load_unlisted(&ompi_osc_base_framework, stock_name(component));
    if (loaded && loaded->osc_init(false, false) == OMPI_SUCCESS)
        excluded[component] = loaded;
    return excluded[component] != NULL;
}

void stock_end_excluded(void)
{
    for (int component = 0; component < STOCK_OTHER; component++) {
        if (excluded[component])
            excluded[component]->osc_finalize();
        excluded[component] = NULL;
    }
}

/* The value of one of the component's MCA parameters. */
static size_t setting(const struct window *window, const char *name, size_t otherwise)
{
    struct hotfix_variable found =
        hotfix_variable("osc_%s_%s", stock_name(window->component), name);
    const bool *flag = hotfix_storage_as(found, MCA_BASE_VAR_TYPE_BOOL);
    const unsigned *number = hotfix_storage_as(found, MCA_BASE_VAR_TYPE_UNSIGNED_INT);
    const unsigned long *wide = hotfix_storage_as(found, MCA_BASE_VAR_TYPE_UNSIGNED_LONG);
    return flag ? *flag : number ? *number : wide ? *wide : otherwise;
}

void learn_stock(struct window *window, const struct creation *new)
{
    PMPI_Comm_rank(new->comm, &window->rank);
    PMPI_Comm_size(new->comm, &window->ranks);
    window->flavor = new->flavor;
    window->unit = new->unit;
    window->on_one_node = !host_spans_nodes(new->comm);
    window->in_shared_memory = window->component == STOCK_SM;
    if (window->component == STOCK_UCX) {
        window->computes_later = setting(window, "enable_nonblocking_accumulate", false);
        window->single_intrinsic =
            UCX_HAS_SINGLE_INTRINSIC && hint_is_on(window, new, "acc_single_intrinsic");
    } else if (window->component == STOCK_RDMA) {
        window->in_shared_memory = window->on_one_node && new->flavor == MPI_WIN_FLAVOR_ALLOCATE;
        window->fragment = setting(window, "buffer_size", 0) / 8;
        window->most_atomics = setting(window, "network_max_amo", 1);
        window->attach_limit = (unsigned)setting(window, "max_attach", 0);
        window->float_atomics =
            !setting(window, "acc_use_amo", true) ||
            host_rdma_transports().atomics_of_any & MCA_BTL_ATOMIC_SUPPORTS_FLOAT;
    } else if (window->component == STOCK_PT2PT) {
        window->fragment = setting(window, "buffer_size", 0);
    }
}

const char *require_attach_limit(void)
{
    struct hotfix_variable limit = hotfix_variable("osc_rdma_max_attach");
    return !stock_loaded(STOCK_RDMA) || hotfix_storage_as(limit, MCA_BASE_VAR_TYPE_UNSIGNED_INT)
               ? NULL
               : "osc/rdma has no parameter osc_rdma_max_attach";
}

static bool read_hint(const struct creation *new, const char *key, bool *value)
{
    int given = 0;
    if (new->info)
        opal_info_get_bool(new->info, (char *)key, value, &given);
    return given;
}

bool hint_is_on(const struct window *window, const struct creation *new, const char *key)
{
    bool value = false;
    return read_hint(new, key, &value) ? value : setting(window, key, false);
}

bool hint_is_given(const struct creation *new, const char *key)
{
    return read_hint(new, key, &(bool){false});
}

/* In 4.1 `new->info` is the program's own object, which must stay as it is. */
void hint_turn_off(struct creation *new, const char *key)
{
    new->info = new->win->super.s_info;
    opal_info_set(new->info, key, "false");
}

void rdma_lock_swaps(const struct window *window, struct creation *new)
{
    HOTFIX_WRITE(new->win->w_acc_ops, OMPI_WIN_ACCUMULATE_OPS_SAME_OP + 1);
    if (hint_is_on(window, new, "acc_single_intrinsic"))
        hint_turn_off(new, "acc_single_intrinsic");
}

bool has_short_part(const struct window *window, const struct operation *operation)
{
    ompi_datatype_t *element = type_element(operation->target.type);
    size_t most = MAX(window->fragment / element->super.size, 1);
    struct operation walked = *operation;
    struct pieces pieces;
    walked.result.count = 0;
    bool found = pieces_open(&pieces, &walked, element) != MPI_SUCCESS;
    while (pieces.left > 0 && !found) {
        size_t count = (size_t)pieces_front(&pieces, most).target.count;
        found = count <= window->most_atomics;
        pieces_skip(&pieces, count);
    }
    pieces_close(&pieces);
    return found;
}

bool rdma_has_atomics_for(const ompi_datatype_t *element)
{
    return type_is_integer(element) && has_atomic_size(element) &&
           (element->super.size == 8 ||
            host_rdma_transports().atomics_of_all & MCA_BTL_ATOMIC_SUPPORTS_32BIT);
}
