/* SPDX-License-Identifier: BSD-3-Clause */
/* What ob1 sends over a btl (pml_ob1_hdr.h, 4.1.4 and 5.0.10). */
#ifndef HOTFIX_HOST_PML_FRAGMENTS_H
#define HOTFIX_HOST_PML_FRAGMENTS_H

#include "series_pml.h"

#include <string.h>

enum {
    /* The first fragment of a message. It names its communicator by the receiver's index. */
    HOTFIX_TAG_EAGER = MCA_BTL_TAG_PML + 1,
    HOTFIX_TAG_RENDEZVOUS = MCA_BTL_TAG_PML + 2,
    HOTFIX_TAG_RENDEZVOUS_BY_GET = MCA_BTL_TAG_PML + 3,
    /* The receiver asks for a long message in fragments, or for a put of a part of it. */
    HOTFIX_TAG_FRAGMENT_ORDER = MCA_BTL_TAG_PML + 4,
    HOTFIX_TAG_PUT_ORDER = MCA_BTL_TAG_PML + 8,
    /* A header with an extended id, which one of the first three may follow. */
    HOTFIX_TAG_EXTENDED = MCA_BTL_TAG_PML + 10,
    HOTFIX_TAG_LIMIT
};

enum {
    HOTFIX_PREDEFINED_COMMUNICATORS = 3
};

static inline uint16_t hotfix_fragment_index(const mca_btl_base_segment_t *first)
{
    enum {
        INDEX_AT = 2
    };
    uint16_t index;
    memcpy(&index, (const char *)first->seg_addr.pval + INDEX_AT, sizeof index);
    return index;
}

/* For HOTFIX_TAG_EXTENDED. Returns whether a message follows the header. */
static inline bool hotfix_fragment_extended_id(const mca_btl_base_segment_t *first, uint64_t id[2])
{
    enum {
        ID_AT = 8,
        HEADER_SIZE = 32
    };
    memcpy(id, (const char *)first->seg_addr.pval + ID_AT, 2 * sizeof *id);
    return first->seg_len > HEADER_SIZE;
}

/* mca_pml_ob1_rdma_hdr_t. It has flags only if it is the first answer to the sender. */
struct hotfix_put_order {
    uint8_t tag, flags;
    opal_ptr_t send_request, transfer, receive_request;
    uint64_t offset;
    opal_ptr_t destination;
    uint64_t size;
};

/* mca_pml_ob1_ack_hdr_t. */
struct hotfix_fragment_order {
    uint8_t tag, flags;
    opal_ptr_t send_request, receive_request;
    uint64_t offset, size; /* a size of 0 stands for all */
};

enum {
    HOTFIX_FLAG_NO_PUTS = 0x10 /* which also makes the sender keep only a few fragments in flight */
};

#endif
