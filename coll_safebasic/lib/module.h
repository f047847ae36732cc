/* SPDX-License-Identifier: BSD-3-Clause */
/* What coll/safebasic knows about one communicator. */
#ifndef SAFEBASIC_MODULE_H
#define SAFEBASIC_MODULE_H

#include "common/host/coll_table.h"
#include "common/host/coll_tuned.h"
#include "common/lib/assertion.h"
#include "common/plugin.h"

#include <string.h>

/* In the order of the communicator's table. */
enum kind {
    ALLGATHER,
    ALLGATHERV,
    ALLREDUCE,
    ALLTOALL,
    ALLTOALLV,
    ALLTOALLW,
    BARRIER,
    BCAST,
    EXSCAN,
    GATHER,
    GATHERV,
    REDUCE,
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    SCAN,
    SCATTER,
    SCATTERV,
    NEIGHBOR_ALLGATHER,
    NEIGHBOR_ALLGATHERV,
    NEIGHBOR_ALLTOALL,
    NEIGHBOR_ALLTOALLV,
    NEIGHBOR_ALLTOALLW,
    KIND_COUNT
};

enum form {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT,
    FORM_COUNT
};

#define ONLY(member) (1 << (member))

/* Sets of kinds. */
enum {
    EVERY_KIND = ONLY(KIND_COUNT) - 1,
    /* All blocks of a buffer have one count and type. */
    UNIFORM = ONLY(ALLGATHER) | ONLY(ALLTOALL) | ONLY(BCAST) | ONLY(GATHER) | ONLY(SCATTER),
    VECTORS = ONLY(ALLGATHERV) | ONLY(ALLTOALLV) | ONLY(ALLTOALLW) | ONLY(GATHERV) | ONLY(SCATTERV),
    REDUCE_SCATTERS = ONLY(REDUCE_SCATTER) | ONLY(REDUCE_SCATTER_BLOCK),
    REDUCTIONS = REDUCE_SCATTERS | ONLY(ALLREDUCE) | ONLY(REDUCE) | ONLY(SCAN) | ONLY(EXSCAN),
    TO_ROOT = ONLY(GATHER) | ONLY(GATHERV) | ONLY(REDUCE),
    FROM_ROOT = ONLY(BCAST) | ONLY(SCATTER) | ONLY(SCATTERV),
    ALLTOALLS = ONLY(ALLTOALL) | ONLY(ALLTOALLV) | ONLY(ALLTOALLW),
    NEIGHBOR_UNIFORM = ONLY(NEIGHBOR_ALLGATHER) | ONLY(NEIGHBOR_ALLTOALL),
    NEIGHBOR_ALLTOALLS =
        ONLY(NEIGHBOR_ALLTOALL) | ONLY(NEIGHBOR_ALLTOALLV) | ONLY(NEIGHBOR_ALLTOALLW),
    NEIGHBORS = NEIGHBOR_ALLTOALLS | ONLY(NEIGHBOR_ALLGATHER) | ONLY(NEIGHBOR_ALLGATHERV),
    INTER_VECTORS = ONLY(ALLGATHERV) | ONLY(GATHERV) | ONLY(SCATTERV)
};

static inline int slot_of(enum kind kind, enum form form)
{
    const int plain = NEIGHBOR_ALLGATHER, neighborly = KIND_COUNT - plain;
    if ((int)kind < plain)
        return (int)form * plain + (int)kind;
    return FORM_COUNT * plain + (int)form * neighborly + (int)kind - plain;
}

typedef struct safebasic_module {
    mca_coll_base_module_t super;
    char growth[HOTFIX_COLL_MODULE_GROWTH];

    hotfix_set fixes; /* those that repair here; the others of hotfix->observed only detect */
    int size, peers;  /* of the local group, and of the group that ranks address */
    int wider;        /* the greater of the two */
    bool inter;
    bool leaves_offloaded;                 /* some slots may have stayed with an offload */
    int slots_taken;                       /* each holds a reference to this module */
    mca_coll_base_module_t *han, *sync;    /* if they are below us */
    mca_coll_base_module_t *tuned;         /* the same, if the site may have steered it */
    int han_kinds;                         /* whose blocking slots we took from it */
    int hidden_han_kinds, kinds_under_way; /* that reach it through another module; see stock.c */
    unsigned char forced[KIND_COUNT]; /* tuned's algorithms, which it reads for each communicator */

    volatile int32_t *next_tag;
    int tag_alarm; /* see tags.h */

    /* Made when first needed. MPI lets one thread at a time start a communicator's collectives. */
    struct neighbors *neighbors;
    unsigned *rooted_calls;
    struct placement *placement;
    bool neighbors_are_distinct, placement_is_unknown, agreeing_on_placement;

    /* For each slot, from its first call on: which of its rules apply, and what triggers those. */
    uint16_t triggers[HOTFIX_COLL_SLOTS];
    uint32_t rules[HOTFIX_COLL_SLOTS];

    /* What the slots that we took held, with its references. The others have no module here. */
    struct hotfix_coll_slot below[HOTFIX_COLL_SLOTS];
} safebasic_module_t;

enum {
    RULES_NOT_CHOSEN = UINT16_MAX /* a slot's triggers until then, so that any call has one */
};

/* Call when the modules below have changed. */
static inline void forget_rules(safebasic_module_t *module)
{
    memset(module->triggers, UCHAR_MAX, sizeof module->triggers);
}

#endif
