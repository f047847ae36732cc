/* SPDX-License-Identifier: BSD-3-Clause */
/* A communicator's table of collectives, and its other fields that coll/safebasic reads. */
#ifndef HOTFIX_HOST_COLL_TABLE_H
#define HOTFIX_HOST_COLL_TABLE_H

#include "common/host/host.h"
#include "common/host/patch.h"
#include "series_coll.h"

#include "ompi/mca/coll/base/coll_base_util.h"

extern mca_base_framework_t ompi_coll_base_framework;

/* ompi/mca/coll/coll.h: the table and a module both list 17 collectives in three
 * forms, then 5 neighbourhood collectives in three forms. */
enum {
    HOTFIX_COLL_SLOTS = 3 * (17 + 5),
    HOTFIX_COLL_TOP_PRIORITY = 100 /* the framework lowers any higher one to this */
};

typedef void (*hotfix_coll_function)(void) __attribute__((may_alias));

struct __attribute__((may_alias)) hotfix_coll_slot {
    hotfix_coll_function function;
    mca_coll_base_module_t *module;
};

_Static_assert(offsetof(mca_coll_base_comm_coll_t, coll_neighbor_alltoallw_init) ==
                   (HOTFIX_COLL_SLOTS - 1) * sizeof(struct hotfix_coll_slot),
               "the table starts with its slots");
_Static_assert(offsetof(mca_coll_base_module_t, coll_neighbor_alltoallw_init) ==
                   offsetof(mca_coll_base_module_t, coll_allgather) +
                       (HOTFIX_COLL_SLOTS - 1) * sizeof(hotfix_coll_function),
               "a module's functions are adjacent");

static inline struct hotfix_coll_slot *hotfix_coll_slots(ompi_communicator_t *comm)
{
    return (struct hotfix_coll_slot *)hotfix_comm_collectives(comm);
}

static inline hotfix_coll_function *hotfix_coll_functions(mca_coll_base_module_t *module)
{
    return (hotfix_coll_function *)&module->coll_allgather;
}

/* For an intracommunicator. coll/basic and coll/libnbc fill all its slots between them, and no
 * other stock component has the neighbourhood collectives. */
static inline bool hotfix_coll_is_filled(const struct hotfix_coll_slot *slots)
{
    const size_t blocking = offsetof(mca_coll_base_comm_coll_t, coll_neighbor_allgather);
    const size_t nonblocking = offsetof(mca_coll_base_comm_coll_t, coll_ineighbor_allgather);
    return slots[blocking / sizeof *slots].module && slots[nonblocking / sizeof *slots].module;
}

/* Copies all slots; into a communicator's table, it stands for HOTFIX_WRITE. */
void hotfix_coll_copy_slots(struct hotfix_coll_slot *to, const struct hotfix_coll_slot *from);

/* Before 6.0 each slot holds a reference. While a communicator is being made or freed no other
 * thread sees its modules, and the list of enabled modules keeps them alive, so this needs neither
 * an atomic nor a test. */
static inline void hotfix_coll_add_references(mca_coll_base_module_t *module, int count)
{
    int32_t *references = (int32_t *)&module->super.obj_reference_count;
    if (HOTFIX_COLL_SLOTS_HOLD_REFERENCES)
        HOTFIX_WRITE(*references, *references + count);
}

/* Of mca_coll_base_avail_coll_t, in rising priority. */
opal_list_t *hotfix_coll_enabled_modules(ompi_communicator_t *comm);

static inline mca_coll_base_module_t *hotfix_coll_top_module(ompi_communicator_t *comm)
{
    opal_list_item_t *last = opal_list_get_last(hotfix_coll_enabled_modules(comm));
    return ((mca_coll_base_avail_coll_t *)last)->ac_module;
}

/* What would fill a slot if neither `module` nor any module above it were there. */
struct hotfix_coll_slot hotfix_coll_slot_under(ompi_communicator_t *comm,
                                               const mca_coll_base_module_t *module, int slot);

/* The tag that the next nonblocking collective takes. It counts down. */
static inline volatile int32_t *hotfix_coll_next_tag(ompi_communicator_t *comm)
{
    /* Padding absorbs 4 of the 16 bytes by which later fields move. */
    return (volatile int32_t *)((char *)&comm->c_nbc_tag + hotfix_comm_shift() / 4 * 3);
}

/* Atomic, because MPI_Comm_idup takes tags from whichever thread makes progress. */
static inline int hotfix_coll_take_tag(volatile int32_t *next_tag)
{
    return __atomic_fetch_sub(next_tag, 1, __ATOMIC_RELAXED);
}

/* The intracommunicator over an intercommunicator's local group. */
static inline ompi_communicator_t *hotfix_coll_local_comm(ompi_communicator_t *comm)
{
    return HOTFIX_COMM_FIELD(comm, c_local_comm);
}

#endif
