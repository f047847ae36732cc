#include "common/host/osc_host.h"

#include "common/host/runtime.h"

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

void *host_osc_parameter(const char *component, const char *name, bool *is_default)
{
    void *storage = NULL;
    mca_base_var_source_t source;
    int index = mca_base_var_find("ompi", "osc", component, name);
    if (index < 0 || mca_base_var_get_value(index, &storage, &source, NULL) != OPAL_SUCCESS)
        return NULL;
    if (is_default)
        *is_default = source == MCA_BASE_VAR_SOURCE_DEFAULT;
    return storage;
}

bool host_lend_world_rank(void)
{
    int started;
    PMPI_Initialized(&started);
    if (!started)
        MPI_COMM_WORLD->c_my_rank = (int)hotfix_runtime_self().vpid;
    return !started;
}

void host_take_back_world_rank(void)
{
    int started;
    PMPI_Initialized(&started);
    if (!started)
        MPI_COMM_WORLD->c_my_rank = 0;
}

#if OMPI_MAJOR_VERSION >= 5
typedef const char *hint_text;
#else
typedef char *hint_text;
#endif

/* The host keeps this type private. */
struct subscription {
    opal_list_item_t super;
    void *default_value;
    opal_key_interest_callback_t *handler;
};

static opal_key_interest_callback_t *stock_handler;

static hint_text say_false(opal_infosubscriber_t *object, hint_text key, hint_text value)
{
    (void)value;
    return stock_handler(object, key, "false");
}

void host_pin_hint_to_false(ompi_win_t *win, const char *key)
{
    opal_list_t *subscriptions = NULL;
    opal_hash_table_get_value_ptr(&win->super.s_subscriber_table, key, strlen(key),
                                  (void **)&subscriptions);
    if (!subscriptions || opal_list_is_empty(subscriptions))
        return;
    struct subscription *last = (struct subscription *)opal_list_get_last(subscriptions);
    if (last->super.super.obj_class->cls_sizeof != sizeof *last)
        return;
    stock_handler = last->handler;
    last->handler = say_false;
}
