/* The first fragments of ob1's messages, on their way from a btl to ob1's matching. */
#ifndef HOTFIX_HOST_PML_FRAGMENTS_H
#define HOTFIX_HOST_PML_FRAGMENTS_H

#include "common/host/headers.h"

/* The btl tag of the fragment that announces a long message. */
enum {
    HOTFIX_TAG_RENDEZVOUS = MCA_BTL_TAG_PML + 2
};

/* How a fragment names its communicator: by its index in the receiver's table, with `base` 0, or
 * by the extended id of one that was made from groups. */
struct hotfix_context {
    uint64_t base, sub;
};

struct hotfix_fragment {
    mca_btl_base_module_t *btl;
    mca_btl_base_tag_t tag;
    struct hotfix_context context;
    const mca_btl_base_segment_t *segments;
    size_t segment_count;
};

/* Returns true if it has taken the fragment, and false if ob1 shall have it now. */
typedef bool hotfix_fragment_filter(const struct hotfix_fragment *fragment);

/* Shows `filter` the fragments that carry an index that is not open, those that carry an extended
 * id, or both. Call it before the pml's first add_procs. */
void hotfix_fragments_filter(hotfix_fragment_filter *filter, bool indexed, bool extended);

/* ob1 takes a fragment that may need an acknowledgement as having come over `source(btl)`. Call it
 * before the pml's first add_procs, and with NULL at the end. */
typedef mca_btl_base_module_t *hotfix_fragment_source(mca_btl_base_module_t *btl);
void hotfix_fragments_attribute(hotfix_fragment_source *source);

/* Fragments for an open index go straight to ob1. Those of predefined communicators always do. */
void hotfix_fragments_set_open(struct hotfix_context index, bool open);
bool hotfix_fragments_are_open(struct hotfix_context index);

/* Hands ob1 a fragment that the filter took. */
void hotfix_fragment_deliver(const struct hotfix_fragment *fragment);

struct hotfix_context hotfix_comm_index(ompi_communicator_t *comm);

/* Its `base` is 0 if `comm` has none. */
struct hotfix_context hotfix_comm_extended_id(ompi_communicator_t *comm);

/* Whether a communicator has this index, or a constructor has reserved it. */
bool hotfix_index_is_taken(struct hotfix_context index);

#endif
