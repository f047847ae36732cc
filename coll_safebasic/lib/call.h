/* SPDX-License-Identifier: BSD-3-Clause */
/* One call of any collective, in any form. Fixes read and rewrite it; stock.h hands it on. */
#ifndef SAFEBASIC_CALL_H
#define SAFEBASIC_CALL_H

#include "coll_safebasic/lib/module.h"

/* For code that the entries specialise to one kind and form. */
#define SPECIALISED static inline __attribute__((always_inline))

enum {
    /* A repair holds no more of the user's data at once. */
    PIECE_BYTES = 8 << 20,
    /* Up to this much in a buffer, packing it costs less than describing it anew. */
    SMALL_BYTES = 256 << 10,
    /* Stock multiplies counts by group sizes, and adds segment sizes to them, all in ints. */
    LARGEST_SAFE_TOTAL = 1 << 30
};

/* The send or the receive arguments. Arrays that the kind does not have are zero. */
struct side {
    char *buffer;
    ompi_datatype_t *type;
    hotfix_count_t count;
    bool used; /* false where MPI says that the arguments are ignored */
    hotfix_counts_t counts;
    hotfix_offsets_t offsets;
    hotfix_wide_offsets_t wide_offsets;
    ompi_datatype_t *const *types; /* with these, offsets are in bytes */
};

struct call {
    enum kind kind;
    enum form form;
    struct side send, receive; /* a broadcast's buffer and a reduction's type are in both */
    ompi_op_t *op;
    int root;
    bool in_place;
    ompi_communicator_t *comm;
    safebasic_module_t *module;
    ompi_info_t *info;
    ompi_request_t **request;

    /* Only on the long path. */
    struct hotfix_coll_slot stock; /* who gets the call */
    int private_tag;               /* for it to use instead of the communicator's next, or 0 */
    bool unsteered;                /* tuned is to ignore its rules and forced algorithms */
};

/* The data of one message. */
struct block {
    char *address;
    size_t count;
    ompi_datatype_t *type;
};

SPECIALISED bool is_kind(const struct call *call, int kinds)
{
    return (ONLY(call->kind) & kinds) != 0;
}

SPECIALISED bool has_fix(const struct call *call, enum hotfix_id fix)
{
    return hotfix_in(call->module->fixes, fix);
}

SPECIALISED int rank_in(const struct call *call)
{
    return call->comm->c_my_rank;
}

static inline ptrdiff_t extent_of(const ompi_datatype_t *type)
{
    return type->super.ub - type->super.lb;
}

static inline bool is_derived(const ompi_datatype_t *type)
{
    return !(type->super.flags & OMPI_DATATYPE_FLAG_PREDEFINED);
}

/* Whether any number of elements are plain bytes, from the buffer's address on. */
SPECIALISED bool is_solid(const ompi_datatype_t *type)
{
    return (type->super.flags & OPAL_DATATYPE_FLAG_NO_GAPS) && type->super.true_lb == 0 &&
           type->super.size > 0;
}

SPECIALISED size_t count_multiplier(const struct call *call)
{
    return call->kind == BCAST ? 1 : (size_t)call->module->wider;
}

/* Whether stock can work with this count for each block of a uniform collective. */
SPECIALISED bool is_safe_count(const struct call *call, size_t count)
{
    return count <= LARGEST_SAFE_TOTAL && count * count_multiplier(call) <= LARGEST_SAFE_TOTAL;
}

/* Whether a uniform collective with blocks of this size may be packed all at once. */
SPECIALISED bool is_small(const struct call *call, size_t bytes)
{
    if (call->kind == BCAST)
        return bytes <= PIECE_BYTES;
    return bytes <= SMALL_BYTES && bytes * count_multiplier(call) <= SMALL_BYTES;
}

/* How many elements a reduction takes at once, so that two operands make a piece. */
static inline size_t elements_in_half_piece(const ompi_datatype_t *type)
{
    size_t size = type->super.size;
    return size > 0 && size < PIECE_BYTES / 2 ? PIECE_BYTES / 2 / size : 1;
}

static inline size_t bytes_in(struct block block)
{
    return block.count * block.type->super.size;
}

/* The part of `block` that starts at its element `first`. */
static inline struct block part_of(struct block block, size_t first, size_t count)
{
    return (struct block){block.address + (ptrdiff_t)first * extent_of(block.type), count,
                          block.type};
}

/* The same, but cut off at the block's end. */
static inline struct block at_most(struct block block, size_t first, size_t count)
{
    return part_of(block, first, count < block.count - first ? count : block.count - first);
}

/* A side's block for its peer or neighbour `index`. */
static inline struct block block_of(const struct side *side, int index)
{
    if (side->types) {
        ptrdiff_t offset = side->offsets ? hotfix_offset_at(side->offsets, index)
                                         : hotfix_wide_offset_at(side->wide_offsets, index);
        return (struct block){side->buffer + offset, (size_t)hotfix_count_at(side->counts, index),
                              side->types[index]};
    }
    ptrdiff_t first = side->offsets ? hotfix_offset_at(side->offsets, index)
                                    : (ptrdiff_t)index * (ptrdiff_t)side->count;
    hotfix_count_t count = side->counts ? hotfix_count_at(side->counts, index) : side->count;
    return (struct block){side->buffer + first * extent_of(side->type), (size_t)count, side->type};
}

/* How many blocks a side has. A reduction's has one. */
SPECIALISED int blocks_in(const struct call *call, const struct side *side)
{
    HOTFIX_ASSERT(!is_kind(call, NEIGHBORS));
    int senders = ALLTOALLS | ONLY(SCATTER) | ONLY(SCATTERV);
    int receivers = ALLTOALLS | ONLY(GATHER) | ONLY(GATHERV) | ONLY(ALLGATHER) | ONLY(ALLGATHERV);
    return is_kind(call, side == &call->send ? senders : receivers) ? call->module->peers : 1;
}

/* The number of elements that a member of the local group gets from a reduction. */
SPECIALISED size_t share_of(const struct call *call, int rank)
{
    return (size_t)(call->kind == REDUCE_SCATTER ? hotfix_count_at(call->receive.counts, rank)
                                                 : call->receive.count);
}

/* The number of elements that each process puts into a reduction. */
SPECIALISED size_t operand_count(const struct call *call)
{
    if (call->kind != REDUCE_SCATTER)
        return share_of(call, 0) *
               (size_t)(is_kind(call, REDUCE_SCATTERS) ? call->module->size : 1);
    size_t total = 0;
    for (int rank = 0; rank < call->module->size; rank++)
        total += share_of(call, rank);
    return total;
}

/* Works out which sides this process uses, and whether it works in place. */
SPECIALISED void assign_roles(struct call *call)
{
    bool sends = call->kind != BARRIER, receives = sends;
    if (is_kind(call, TO_ROOT | FROM_ROOT)) {
        bool inter = call->module->inter;
        bool root = call->root == (inter ? MPI_ROOT : rank_in(call));
        bool leaf = call->root >= 0 && !(root && call->kind == BCAST);
        sends = is_kind(call, TO_ROOT) ? leaf : root;
        receives = is_kind(call, TO_ROOT) ? root : leaf;
    }
    call->send.used = sends;
    call->receive.used = receives;
    struct side *optional = is_kind(call, FROM_ROOT) ? &call->receive : &call->send;
    call->in_place = optional->used && optional->buffer == MPI_IN_PLACE;
    optional->used = optional->used && !call->in_place;
}

#endif
