/* SPDX-License-Identifier: BSD-3-Clause */
/* While a communicator is being made, its entry in the table of communicators is its parent, and
 * then a communicator without queues. mca_pml_ob1_recv_frag_callback_match and its like take that
 * entry as it is, so they match a message that arrives then in the wrong place, or crash. We park
 * the message, and deliver it once the queues exist.
 *
 * Upstream: ompi#12367; fixed by commit 651ef79e71, which is in 5.0.4. */
#include "common/findings.h"
#include "common/lib/assertion.h"
#include "pml_sync/lib/descriptor.h"
#include "pml_sync/lib/parking.h"

#include <stdatomic.h>

enum index_state {
    NEVER_USED,
    OPEN,
    CLOSED
};

static mca_btl_base_module_recv_cb_fn_t next_receivers[HOTFIX_TAG_LIMIT];
static mca_pml_base_module_add_comm_fn_t next_add_comm;
static mca_pml_base_module_del_comm_fn_t next_del_comm;
static atomic_uchar states[UINT16_MAX + 1];

/* Until it is set, communicators come and go without the lock. A receiving thread sets it and then
 * reads a state, and add_comm does the reverse, so one of them sees the other. */
static atomic_bool any_was_early;

/* No peer can use an index before we have reserved it, so a free one is a freed communicator's. */
static bool is_abandoned(struct context context)
{
    return !context.base && !opal_pointer_array_get_item(&ompi_mpi_communicators, (int)context.sub);
}

/* On an index that was in use before, the message may be one that nobody will ever receive. Another
 * thread may finish the communicator before ob1 looks. */
static enum hotfix_finding detect(struct context context)
{
    enum index_state state = states[context.sub];
    if (state == OPEN)
        return HOTFIX_SOUND;
    bool certain = state == NEVER_USED && !is_abandoned(context) && !opal_using_threads();
    return certain ? HOTFIX_HIT : HOTFIX_EXPOSED;
}

RARELY_CALLED static void receive_if_ready(mca_btl_base_module_t *btl, HOTFIX_ARRIVAL_PARAMETERS)
{
    const struct early_fragment fragment = {{0, hotfix_fragment_index(arrival->des_segments)},
                                            next_receivers[HOTFIX_ARRIVAL_TAG],
                                            btl,
                                            HOTFIX_ARRIVAL_TAG,
                                            arrival->des_segments,
                                            arrival->des_segment_count};
    any_was_early = true;
    lock_parking();
    enum hotfix_finding finding = detect(fragment.context);
    bool withheld = finding != HOTFIX_SOUND && count_repair(FIX_early_message);
    if (withheld && !is_abandoned(fragment.context))
        park(&fragment);
    unlock_parking();
    RECORD_FINDING(FIX_early_message, finding, "a message for communicator %d, which is not ready",
                   (int)fragment.context.sub);
    if (!withheld)
        fragment.receiver(btl, HOTFIX_ARRIVAL_ARGUMENTS);
}

static void receive_by_index(mca_btl_base_module_t *btl, HOTFIX_ARRIVAL_PARAMETERS)
{
    const atomic_uchar *state = &states[hotfix_fragment_index(arrival->des_segments)];
    if (OPAL_LIKELY(atomic_load_explicit(state, memory_order_acquire) == OPEN))
        next_receivers[HOTFIX_ARRIVAL_TAG](btl, HOTFIX_ARRIVAL_ARGUMENTS);
    else
        receive_if_ready(btl, HOTFIX_ARRIVAL_ARGUMENTS);
}

static bool open_index(struct context context)
{
    HOTFIX_ASSERT(context.sub <= UINT16_MAX); /* or ob1 has refused the communicator */
    states[context.sub] = OPEN;
    return true;
}

static int add_indexed_comm(ompi_communicator_t *comm)
{
    int status = next_add_comm(comm);
    if (status != OMPI_SUCCESS)
        return status;
    const struct context context = {0, hotfix_comm_index(comm)};
    if (OPAL_LIKELY(!any_was_early && open_index(context) && !any_was_early))
        return OMPI_SUCCESS;
    return deliver_and_open(context, open_index);
}

RARELY_CALLED static int discard_and_delete(ompi_communicator_t *comm)
{
    lock_parking();
    discard_parked(is_abandoned);
    unlock_parking();
    return next_del_comm(comm);
}

static int delete_indexed_comm(ompi_communicator_t *comm)
{
    if (hotfix_comm_index(comm) >= HOTFIX_PREDEFINED_COMMUNICATORS)
        states[hotfix_comm_index(comm)] = CLOSED;
    return any_was_early ? discard_and_delete(comm) : next_del_comm(comm);
}

static const char *arm(void)
{
    /* The table's pages are touched only if an earlier session has used it. */
    bool was_used = states[0] == OPEN;
    for (int index = 0; was_used && index <= UINT16_MAX; index++)
        atomic_init(&states[index], NEVER_USED);
    for (int index = 0; index < HOTFIX_PREDEFINED_COMMUNICATORS; index++)
        states[index] = OPEN;
    return NULL;
}

static void disarm(void)
{
    lock_parking();
    discard_parked(NULL);
    any_was_early = false;
    unlock_parking();
}

static const struct pml_hook hooks[] = {
    {ARRIVAL_HOOK(HOTFIX_TAG_EAGER, next_receivers, receive_by_index, receive_by_index)},
    {ARRIVAL_HOOK(HOTFIX_TAG_RENDEZVOUS, next_receivers, receive_by_index, receive_by_index)},
    {ARRIVAL_HOOK(HOTFIX_TAG_RENDEZVOUS_BY_GET, next_receivers, receive_by_index,
                  receive_by_index)},
    {PML_HOOK(pml_add_comm, next_add_comm, add_indexed_comm, add_indexed_comm)},
    {PML_HOOK(pml_del_comm, next_del_comm, delete_indexed_comm, delete_indexed_comm)},
    {0}};

const struct pml_fix early_message_fix = {
    {FIX_early_message, arm, .disarm = disarm}, .components = PML_OB1, .hooks = hooks};
