/* SPDX-License-Identifier: BSD-3-Clause */
/* Fragments that wait for the verdict on their link, as btl/tcp makes them wait for a connection.
 * The call that sends one returns at once. All but pass_on_fragments need the links' lock. */
#ifndef PML_SYNC_HELD_FRAGMENTS_H
#define PML_SYNC_HELD_FRAGMENTS_H

#include "pml_sync/lib/tcp/links.h"

/* The arguments of btl_send, or of btl_put if there is no descriptor. */
struct fragment {
    mca_btl_base_module_t *btl;
    mca_btl_base_descriptor_t *descriptor;
    mca_btl_base_tag_t tag;
    struct {
        void *local;
        uint64_t remote;
        size_t size;
        int flags, order;
        mca_btl_base_rdma_completion_fn_t done;
        void *context, *data;
    } put;
};

/* Returns what btl_send or btl_put shall. */
int hold_fragment(struct link *link, const struct fragment *fragment);

/* Removes the fragments of every link for which `decide` finds a way. */
struct held_fragments *release_fragments(endpoint_t *(*decide)(struct link *));

/* Hands what was released to `send`, in order. Returns how many fragments that were. */
int pass_on_fragments(struct held_fragments *released,
                      int (*send)(endpoint_t *, const struct fragment *));

bool any_fragment_is_held(void);

/* btl/tcp's failure then reports a lost process, which ends the operation. It needs no lock. */
bool tolerates_faults(void);

void drop_held_fragments(struct link *link);

#endif
