/* While a communicator is being made, its entry in ob1's table is the parent, or a communicator
 * without queues, or ob1 keeps the fragment on a list that no lock guards. A message that arrives
 * then is matched in the wrong place or lost. We park it, and deliver it once the queues exist. */
#include "common/host/pml_fragments.h"
#include "pml_sync/fixes.h"
#include "pml_sync/parking.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static mca_pml_base_module_add_comm_fn_t stock_add_comm;
static mca_pml_base_module_del_comm_fn_t stock_del_comm;
static bool watches_indices;

/* Guards the parking and the opening of contexts. Never held while ob1 runs. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *open_extended_ids; /* a tsearch tree */

/* Extended ids are not given out twice, and stragglers follow soon after a communicator's end. */
enum {
    REMEMBERED_IDS = 64
};
static struct hotfix_context freed_extended_ids[REMEMBERED_IDS];
static unsigned freed_extended_count;

static int compare_ids(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct hotfix_context));
}

static bool is_open(struct hotfix_context context)
{
    if (!context.base)
        return hotfix_fragments_are_open(context);
    return tfind(&context, &open_extended_ids, compare_ids) != NULL;
}

/* No peer can use an index before we have reserved it, so a free one is a freed communicator's. */
static bool will_never_open(struct hotfix_context context)
{
    if (!context.base)
        return !hotfix_index_is_taken(context);
    for (int i = 0; i < REMEMBERED_IDS; i++)
        if (compare_ids(&freed_extended_ids[i], &context) == 0)
            return true;
    return false;
}

static bool park_if_early(const struct hotfix_fragment *fragment)
{
    pthread_mutex_lock(&lock);
    bool early = !is_open(fragment->context);
    if (early && !will_never_open(fragment->context))
        parking_add(fragment, sync_parameters.early_limit);
    pthread_mutex_unlock(&lock);
    if (early)
        hotfix_count(fragment->context.base ? FIX_early_group_message : FIX_early_message);
    return early;
}

static bool open_context(struct hotfix_context context)
{
    if (!context.base) {
        hotfix_fragments_set_open(context, true);
        return true;
    }
    struct hotfix_context *id = malloc(sizeof *id), **entry = NULL;
    if (id) {
        *id = context;
        entry = tsearch(id, &open_extended_ids, compare_ids);
    }
    if (!entry || *entry != id)
        free(id);
    return entry != NULL;
}

static void close_context(struct hotfix_context context)
{
    if (!context.base) {
        hotfix_fragments_set_open(context, false);
        return;
    }
    struct hotfix_context **entry = tfind(&context, &open_extended_ids, compare_ids);
    struct hotfix_context *id = entry ? *entry : NULL;
    tdelete(&context, &open_extended_ids, compare_ids);
    free(id);
    freed_extended_ids[freed_extended_count++ % REMEMBERED_IDS] = context;
}

/* The context opens only when nothing is parked for it, so no later message overtakes. */
static bool deliver_and_open(struct hotfix_context context)
{
    for (;;) {
        pthread_mutex_lock(&lock);
        struct parked *batch = NULL;
        bool intact = parking_take(context, &batch) && (batch || open_context(context));
        pthread_mutex_unlock(&lock);
        if (!batch)
            return intact;
        parking_deliver(batch);
    }
}

static int add_comm(ompi_communicator_t *comm)
{
    int status = stock_add_comm(comm);
    if (status != OMPI_SUCCESS)
        return status;
    /* The caller does this next, but from 5.0.4 on ob1 finds the communicator only afterwards. */
    OMPI_COMM_SET_PML_ADDED(comm);
    struct hotfix_context extended = hotfix_comm_extended_id(comm);
    if ((!extended.base || deliver_and_open(extended)) &&
        (!watches_indices || deliver_and_open(hotfix_comm_index(comm))))
        return OMPI_SUCCESS;
    /* Some constructors free the MPI_COMM_NULL that this failure leaves them with. */
    OBJ_RETAIN(&ompi_mpi_comm_null.comm);
    return MPI_ERR_NO_MEM; /* not every constructor translates Open MPI's own codes */
}

static int del_comm(ompi_communicator_t *comm)
{
    struct hotfix_context extended = hotfix_comm_extended_id(comm);
    if (!extended.base && !watches_indices)
        return stock_del_comm(comm);
    pthread_mutex_lock(&lock);
    close_context(hotfix_comm_index(comm));
    if (extended.base)
        close_context(extended);
    parking_discard(will_never_open);
    pthread_mutex_unlock(&lock);
    return stock_del_comm(comm);
}

void early_messages_start(void)
{
    watches_indices = hotfix_is_on(FIX_early_message);
    bool extended = hotfix_is_on(FIX_early_group_message);
    if (!watches_indices && !extended)
        return;
    hotfix_fragments_filter(park_if_early, watches_indices, extended);
    INTERPOSE(mca_pml.pml_add_comm, stock_add_comm, add_comm);
    INTERPOSE(mca_pml.pml_del_comm, stock_del_comm, del_comm);
}

void early_messages_stop(void)
{
    pthread_mutex_lock(&lock);
    parking_discard(NULL);
    tdestroy(open_extended_ids, free);
    open_extended_ids = NULL;
    memset(freed_extended_ids, 0, sizeof freed_extended_ids);
    pthread_mutex_unlock(&lock);
}
