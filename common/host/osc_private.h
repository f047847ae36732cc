/* SPDX-License-Identifier: BSD-3-Clause */
/* What the one-sided components keep to themselves, and no installed header describes. */
#ifndef HOTFIX_HOST_OSC_PRIVATE_H
#define HOTFIX_HOST_OSC_PRIVATE_H

#include "common/host/osc_host.h"

/* ompi_osc_base_process_op, which only osc/pt2pt calls (osc_base_obj_convert.h, 4.1.4). */
#define PROCESS_OP_PARAMETERS \
    void *target, void *packed, size_t size, ompi_datatype_t *type, int count, ompi_op_t *op
#define PROCESS_OP_ARGUMENTS target, packed, size, type, count, op
typedef int process_op_function(PROCESS_OP_PARAMETERS);

/* ompi_osc_rdma_state_t (osc_rdma_types.h, 4.1.0 to 5.0.11). Its table of regions follows it. */
struct rdma_state {
    int64_t other_locks_and_counters[38];
    int64_t table_lock; /* negative while it is held exclusively */
    int64_t unit;
    int64_t table_version; /* changes at the end of each change of the table */
};

enum {
    RDMA_NO_VERSION = -1,     /* in 4.1.0, from before an attach takes the lock until its end */
    RDMA_KEYLESS_REGION = 16, /* a base and a length */
    RDMA_LARGEST_REGION = RDMA_KEYLESS_REGION + MCA_BTL_REG_HANDLE_MAX_SIZE
};

/* The start of ompi_osc_rdma_module_t and of ompi_osc_rdma_peer_t, in the same releases. */
struct rdma_module {
    ompi_osc_base_module_t table;
    ompi_win_t *win;
};

struct rdma_peer {
    opal_list_item_t super;
    void *endpoints[2];
    const struct rdma_state *state;
    void *state_key;
    opal_mutex_t lock;
    int rank;
    int32_t flags;
};

/* ompi_osc_rdma_find_dynamic_region. */
typedef int rdma_find_function(struct rdma_module *module, struct rdma_peer *peer, uint64_t base,
                               size_t size, void **region);

/* NULL unless osc/rdma reads the peer's state in place. */
static inline const struct rdma_state *rdma_state_in_memory(const struct rdma_peer *peer)
{
    const int32_t has_local_state = 4;
    return peer->flags & has_local_state ? peer->state : NULL;
}

bool rdma_peers_are_known(const void *code_of_rdma);

/* The bytes of a region with its key, in a dynamic window with that many slots. 0 if the module
 * does not look as expected. */
size_t rdma_region_size(const ompi_win_t *win, unsigned slots);

/* Without a network that has atomics, osc/rdma sends them as messages (btl_base_am_rdma.c, 5.0.0 to
 * 5.0.11). The first byte of one says what it is. */
enum {
    ATOMIC_IS_SWAP = 3,
    ATOMIC_ANSWER_SIZE = 32,
    LARGEST_ATOMIC = 64
};

struct atomic_message {
    struct mca_btl_base_endpoint_t *sender;
    const void *bytes;
    size_t size;
};

/* NULL if it is not in use. */
mca_btl_base_module_t *host_btl_named(const char *name);

/* Where the host keeps the function that takes such messages. NULL if it has none. */
mca_btl_base_module_recv_cb_fn_t *host_atomics_receiver(void);

struct atomic_message host_read_atomic(FRAGMENT_PARAMETERS);
void host_deliver_atomic(mca_btl_base_module_recv_cb_fn_t receiver, mca_btl_base_module_t *btl,
                         const struct atomic_message *message);

#endif
