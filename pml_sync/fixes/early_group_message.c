/* SPDX-License-Identifier: BSD-3-Clause */
/* The first messages on a communicator that was made from groups name it by an extended id. If the
 * receiver is still making it, mca_pml_ob1_recv_frag_callback_cid finds a communicator without
 * queues, or keeps the message on a list that no lock guards, and the constructor hangs. We park
 * the message, and deliver it once the queues exist.
 *
 * Upstream: no report found. */
#include "common/findings.h"
#include "common/host/patch.h"
#include "common/lib/map.h"
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/parking.h"

static mca_btl_base_module_recv_cb_fn_t next_receivers[HOTFIX_TAG_LIMIT];
static mca_pml_base_module_add_comm_fn_t next_add_comm;
static mca_pml_base_module_del_comm_fn_t next_del_comm;

static int compare_ids(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct context));
}

static struct hotfix_map open_ids = HOTFIX_MAP(struct context, compare_ids);

/* Extended ids are not given out twice, and stragglers follow soon after a communicator's end. */
enum {
    REMEMBERED_IDS = 64
};
static struct context freed_ids[REMEMBERED_IDS];
static unsigned freed_count;

static bool is_freed(struct context id)
{
    for (int i = 0; id.base && i < REMEMBERED_IDS; i++)
        if (compare_ids(&freed_ids[i], &id) == 0)
            return true;
    return false;
}

static bool withhold_if_early(const struct early_fragment *fragment)
{
    lock_parking();
    bool early = !hotfix_map_find(&open_ids, &fragment->context);
    bool withheld = early && count_repair(FIX_early_group_message);
    if (withheld && !is_freed(fragment->context))
        park(fragment);
    unlock_parking();
    /* ob1's own list serves unless another thread is at it, or the communicator is half made. */
    RECORD_FINDING(FIX_early_group_message, early ? HOTFIX_EXPOSED : HOTFIX_SOUND,
                   "a message for a communicator from groups that is not ready");
    return withheld;
}

static void receive_by_id(mca_btl_base_module_t *btl, HOTFIX_ARRIVAL_PARAMETERS)
{
    uint64_t id[2];
    /* A bare header answers a message of ours, so its communicator is ready, or gone. */
    bool has_message = hotfix_fragment_extended_id(arrival->des_segments, id);
    const struct early_fragment fragment = {
        {id[0], id[1]},        next_receivers[HOTFIX_TAG_EXTENDED], btl, HOTFIX_TAG_EXTENDED,
        arrival->des_segments, arrival->des_segment_count};
    if (!has_message || !withhold_if_early(&fragment))
        fragment.receiver(btl, HOTFIX_ARRIVAL_ARGUMENTS);
}

/* Only a fix that repairs may fail a constructor. */
static bool open_id(struct context id)
{
    return hotfix_map_find(&open_ids, &id) || hotfix_map_add(&open_ids, &id) ||
           !hotfix_is_on(FIX_early_group_message);
}

__attribute__((noinline)) static int add_with_id(ompi_communicator_t *comm, struct context id)
{
    int status = next_add_comm(comm);
    if (status != OMPI_SUCCESS)
        return status;
    /* The caller does this next, but from 5.0.4 on ob1 finds the communicator only afterwards. */
    if (hotfix_is_on(FIX_early_group_message))
        HOTFIX_WRITE(comm->c_flags, comm->c_flags | OMPI_COMM_PML_ADDED);
    return deliver_and_open(id, open_id);
}

static int add_comm_from_groups(ompi_communicator_t *comm)
{
    uint64_t id[2];
    return hotfix_comm_extended_id(comm, id) ? add_with_id(comm, (struct context){id[0], id[1]})
                                             : next_add_comm(comm);
}

__attribute__((noinline)) static int delete_with_id(ompi_communicator_t *comm, struct context id)
{
    lock_parking();
    hotfix_map_remove(&open_ids, &id);
    freed_ids[freed_count++ % REMEMBERED_IDS] = id;
    discard_parked(is_freed);
    unlock_parking();
    return next_del_comm(comm);
}

static int delete_comm_from_groups(ompi_communicator_t *comm)
{
    uint64_t id[2];
    return hotfix_comm_extended_id(comm, id) ? delete_with_id(comm, (struct context){id[0], id[1]})
                                             : next_del_comm(comm);
}

static void disarm(void)
{
    lock_parking();
    discard_parked(NULL);
    hotfix_map_clear(&open_ids);
    memset(freed_ids, 0, sizeof freed_ids);
    unlock_parking();
}

static const struct pml_hook hooks[] = {
    {ARRIVAL_HOOK(HOTFIX_TAG_EXTENDED, next_receivers, receive_by_id, receive_by_id)},
    {PML_HOOK(pml_add_comm, next_add_comm, add_comm_from_groups, add_comm_from_groups)},
    {PML_HOOK(pml_del_comm, next_del_comm, delete_comm_from_groups, delete_comm_from_groups)},
    {0}};

/* It is inner, so that messages by id come before those that name the communicator by its index. */
const struct pml_fix early_group_message_fix = {{FIX_early_group_message, .disarm = disarm},
                                                .components = PML_OB1,
                                                .layer = LAYER_INNER,
                                                .hooks = hooks};
