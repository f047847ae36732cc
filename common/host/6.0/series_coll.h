/* SPDX-License-Identifier: BSD-3-Clause */
/* The collective components of Open MPI 6.0. 4.1/series_coll.h explains the names. */
#ifndef HOTFIX_HOST_SERIES_COLL_H
#define HOTFIX_HOST_SERIES_COLL_H

#include "common/host/coll_facts.h"
#include "common/host/headers.h"
#include "common/release.h"

static inline struct hotfix_coll_facts hotfix_coll_facts_of(struct hotfix_release release)
{
    (void)release;
    return (struct hotfix_coll_facts){.han_scatterv_confuses_sides = true,
                                      .han_copies_vectors = true,
                                      .han_misplaces_only_vectors = true,
                                      .han_allgather_varies = true};
}

#define HOTFIX_COLL_REQUEST_TYPE OMPI_REQUEST_COLL
#define HOTFIX_COLL_FOR_GPUS "accelerator"

enum {
    HOTFIX_COLL_SLOTS_HOLD_REFERENCES = 0
};

/* The rules of coll/tuned, as in ompi/mca/coll/tuned/coll_tuned_dynamic_rules.h.
 * common/host/coll_tuned_rules.h has the same names. */
struct hotfix_tuned_rules {
    int origin[4], count;
    const struct {
        int origin;
        size_t least_bytes, most_bytes;
        int algorithm, fan_out;
        long segment_bytes;
        int most_requests;
    } * each;
};

static inline int hotfix_tuned_algorithm_by_rule(const struct hotfix_tuned_rules *rules,
                                                 size_t bytes)
{
    for (int i = 0; i < rules->count; i++)
        if (rules->each[i].least_bytes <= bytes && bytes <= rules->each[i].most_bytes)
            return rules->each[i].algorithm;
    return 0;
}

#endif
