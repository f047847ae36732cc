/* SPDX-License-Identifier: BSD-3-Clause */
/* The rules that coll/tuned has read from its file for one collective and size of communicator, as
 * ompi/mca/coll/tuned/coll_tuned_dynamic_rules.h has them in all of 4.1 and 5.0. */
#ifndef HOTFIX_HOST_COLL_TUNED_RULES_H
#define HOTFIX_HOST_COLL_TUNED_RULES_H

#include <stddef.h>

struct hotfix_tuned_rules {
    int origin[3], count;
    const struct {
        int origin[4];
        size_t least_bytes;
        int algorithm, fan_out;
        long segment_bytes;
        int most_requests;
    } * each;
};

/* 0 leaves the choice open. The first rule also serves the sizes below its own. */
static inline int hotfix_tuned_algorithm_by_rule(const struct hotfix_tuned_rules *rules,
                                                 size_t bytes)
{
    int reached = 0;
    while (reached < rules->count && rules->each[reached].least_bytes <= bytes)
        reached++;
    return rules->count > 0 ? rules->each[reached > 0 ? reached - 1 : 0].algorithm : 0;
}

#endif
