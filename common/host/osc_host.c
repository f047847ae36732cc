/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/osc_host.h"

#include "common/host/runtime.h"
#include "opal/mca/btl/base/base.h"

#include <string.h>

int host_barrier(ompi_communicator_t *comm)
{
    const mca_coll_base_comm_coll_t *collectives = hotfix_comm_collectives(comm);
    return collectives->coll_barrier(comm, collectives->coll_barrier_module);
}

void host_free_communicator(ompi_communicator_t **comm)
{
    ompi_comm_free(comm);
}

bool host_spans_jobs(ompi_communicator_t *comm)
{
    ompi_group_t *group = hotfix_comm_local_group(comm);
    opal_jobid_t ours = hotfix_runtime_self().jobid;
    for (int rank = 0; rank < group->grp_proc_count; rank++)
        if (hotfix_group_member(group, rank).jobid != ours)
            return true;
    return false;
}

bool host_spans_nodes(ompi_communicator_t *comm)
{
    return ompi_group_have_remote_peers(hotfix_comm_local_group(comm));
}

struct rdma_transports host_rdma_transports(void)
{
    struct rdma_transports found = {.atomics_of_all = UINT32_MAX};
    mca_btl_base_selected_module_t *selected;
    OPAL_LIST_FOREACH (selected, &mca_btl_base_modules_initialized,
                       mca_btl_base_selected_module_t) {
        const mca_btl_base_module_t *btl = selected->btl_module;
        if (!(btl->btl_flags & MCA_BTL_FLAGS_ATOMIC_FOPS))
            continue;
        found.any_registers_memory |= btl->btl_register_mem != NULL;
        found.atomics_of_any |= btl->btl_atomic_flags;
        found.atomics_of_all &= btl->btl_atomic_flags;
    }
    found.atomics_of_all &= found.atomics_of_any;
    return found;
}

/* opal_callback_list_item_t, which is private to opal/util/info_subscriber.c in 5.0.10. */
struct subscription {
    opal_list_item_t super;
    void *default_value;
    opal_key_interest_callback_t *handler;
};

opal_key_interest_callback_t **host_hint_handler(ompi_win_t *win, const char *key)
{
    opal_list_t *subscriptions = NULL;
    opal_hash_table_get_value_ptr(&win->super.s_subscriber_table, key, strlen(key),
                                  (void **)&subscriptions);
    if (!subscriptions || opal_list_is_empty(subscriptions))
        return NULL;
    struct subscription *last = (struct subscription *)opal_list_get_last(subscriptions);
    return last->super.super.obj_class->cls_sizeof == sizeof *last ? &last->handler : NULL;
}
