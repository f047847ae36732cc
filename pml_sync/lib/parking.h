/* SPDX-License-Identifier: BSD-3-Clause */
/* Copies of fragments that wait for their communicator, in order of arrival. */
#ifndef PML_SYNC_PARKING_H
#define PML_SYNC_PARKING_H

#include "common/host/pml_fragments.h"

/* How a fragment names its communicator: by its index in the receiver's table, with `base` 0, or
 * by the extended id of one that was made from groups. */
struct context {
    uint64_t base, sub;
};

struct early_fragment {
    struct context context;
    mca_btl_base_module_recv_cb_fn_t receiver; /* which gets it in the end */
    mca_btl_base_module_t *btl;
    mca_btl_base_tag_t tag;
    const mca_btl_base_segment_t *segments;
    size_t segment_count;
};

/* The lock also guards a fix's record of which contexts are open. It is never held while ob1 runs.
 */
void lock_parking(void);
void unlock_parking(void);

/* Needs the lock. Past pml_sync_early_limit it says so, and gives up on the context. */
void park(const struct early_fragment *fragment);

/* Needs the lock. Frees what waits for the contexts that `is_dead` names, or all if it is NULL. */
void discard_parked(bool (*is_dead)(struct context));

/* Hands ob1 what waits for `context`, and then calls `open` under the lock, which is false if
 * memory is short. Returns what the pml's add_comm shall. */
int deliver_and_open(struct context context, bool (*open)(struct context));

#endif
