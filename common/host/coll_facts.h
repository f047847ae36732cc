/* SPDX-License-Identifier: BSD-3-Clause */
/* What the stock collective components of a release do. Each series has the values in its
 * series_coll.h. */
#ifndef HOTFIX_HOST_COLL_FACTS_H
#define HOTFIX_HOST_COLL_FACTS_H

#include <stdbool.h>
#include <stddef.h>

struct hotfix_coll_facts {
    /* ompi_coll_base_alltoall_intra_bruck lays out both buffers by the send type. */
    bool bruck_confuses_sides;
    /* nbc_alltoallv_init and nbc_alltoallw_init take no tag for a rank with nothing to exchange. */
    bool idle_alltoall_skips_tag;
    /* mca_coll_basic_alltoallw_intra_inplace and mca_coll_base_alltoallv_intra_basic_inplace lay
     * out their scratch memory by the last block. */
    bool in_place_has_one_gap;
    /* mca_coll_han_gather_intra copies from the receive buffer where it should copy to it. */
    bool han_reorders_backward;
    /* mca_coll_han_reduce_intra adds offsets to MPI_IN_PLACE. */
    bool han_offsets_in_place;
    /* mca_coll_han_allreduce_t3_task broadcasts a short last segment at full length. */
    bool han_overruns_segments;
    /* mca_coll_han_scatterv_intra allots room for the send blocks by the receive type. */
    bool han_scatterv_confuses_sides;
    /* It and mca_coll_han_gatherv_intra use that room as if a type began at 0 and ran forward. */
    bool han_copies_vectors;
    /* Those two misnumber some nodes, and the uniform calls no longer do. */
    bool han_misplaces_only_vectors;
    /* mca_coll_han_allgather_intra has several paths, and not all of them confuse the two types. */
    bool han_allgather_varies;
    /* mca_topo_base_dist_graph_distribute sends with tags that collectives also take. */
    bool graphs_share_tags;
    /* So do the constructors in ompi/communicator/comm_cid.c. */
    bool constructors_share_tags;
    /* ompi_coll_tuned_allreduce_intra_dec_dynamic and its like look at the rules file first. */
    bool rules_outrank_forced;
};

/* Algorithms, by their numbers in the parameters of coll/tuned and of coll/libnbc. */
enum {
    HOTFIX_TUNED_BCAST_LINEAR = 1,
    HOTFIX_TUNED_BCAST_SPLIT_TREE = 4,
    HOTFIX_TUNED_BCAST_SCATTER = 8,
    HOTFIX_TUNED_BCAST_SCATTER_RING = 9,
    HOTFIX_TUNED_GATHER_LINEAR_SYNC = 3,
    HOTFIX_TUNED_ALLTOALL_BRUCK = 3,
    HOTFIX_TUNED_REDUCE_CHAIN = 2,
    HOTFIX_TUNED_REDUCE_PIPELINE = 3,
    HOTFIX_TUNED_REDUCE_BINARY = 4,
    HOTFIX_TUNED_REDUCE_BINOMIAL = 5,
    HOTFIX_TUNED_REDUCE_KNOMIAL = 8, /* since 6.0 */
    HOTFIX_TUNED_ALLREDUCE_BY_REDUCE = 2,
    HOTFIX_TUNED_ALLREDUCE_RING = 4,
    HOTFIX_TUNED_ALLREDUCE_SEGMENTED_RING = 5,
    HOTFIX_TUNED_ALLREDUCE_BY_ALLGATHER = 7, /* since 6.0 */
    HOTFIX_TUNED_REDUCE_SCATTER_HALVING = 2,
    HOTFIX_TUNED_REDUCE_SCATTER_RING = 3,
    HOTFIX_LIBNBC_BCAST_CHAIN = 3,
    HOTFIX_LIBNBC_REDUCE_CHAIN = 1,
    HOTFIX_LIBNBC_ALLREDUCE_RING = 1,
    /* For an operation that does not commute, this one gives way to the chain or the ring. */
    HOTFIX_LIBNBC_RABENSEIFNER = 3
};

/* The rest follows coll/tuned's own rules, in ompi/mca/coll/tuned/coll_tuned_decision_fixed.c. They
 * are the same in 4.1.4 and 5.0.10. `bytes` are those of one block. */
enum {
    /* Below these no rule cuts a broadcast, and nor does libnbc's chain below the second. */
    HOTFIX_TUNED_MANY_RANKS = 16,
    HOTFIX_SMALLEST_CUT_BROADCAST = 16 << 10,
    /* No rule takes Bruck's all-to-all for fewer ranks, or for a larger block. */
    HOTFIX_TUNED_LARGEST_BRUCK_BLOCK = 2048,
    /* Among fewer ranks the algorithm of an allgather does not depend on its size. */
    HOTFIX_TUNED_ALLGATHER_BY_SIZE = 32
};

static inline bool hotfix_tuned_cuts_broadcast(int ranks, size_t bytes)
{
    size_t kib = bytes >> 10;
    if (ranks >= 1024)
        return kib >= (ranks < 2048 ? 512U : 256U);
    if (ranks >= 256)
        return kib >= 16 && kib < 32;
    return ranks >= HOTFIX_TUNED_MANY_RANKS && ranks < 32 && kib >= 1024;
}

static inline bool hotfix_tuned_always_takes_bruck(int ranks, size_t bytes)
{
    return ranks >= HOTFIX_TUNED_MANY_RANKS && bytes >= 4 && bytes < 512;
}

/* For an allreduce whose operation commutes, and which has an element or more for each rank. */
static inline bool hotfix_tuned_takes_ring(int ranks, size_t bytes)
{
    size_t kib = bytes >> 10;
    if (ranks < 4)
        return bytes < 8 || (kib >= 4 && kib < 8) || (kib >= 16 && kib < 256);
    if (ranks < 64)
        return bytes < (ranks < 8 ? 16U : ranks < 16 ? 0U : ranks < 32 ? 64U : 128U);
    return ranks >= 2048 && kib >= 2 && kib < (ranks < 4096 ? 4U : 16U);
}

#endif
