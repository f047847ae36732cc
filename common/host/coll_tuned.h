/* SPDX-License-Identifier: BSD-3-Clause */
/* What a site has told coll/tuned, as tuned keeps it for one communicator. */
#ifndef HOTFIX_HOST_COLL_TUNED_H
#define HOTFIX_HOST_COLL_TUNED_H

#include "common/host/headers.h"
#include "common/host/patch.h"

enum {
    HOTFIX_TUNED_COLLECTIVES = 22 /* in the order of a communicator's table */
};

/* The fields that mca_coll_tuned_module_t adds to its base, in ompi/mca/coll/tuned/coll_tuned.h.
 * With no algorithm and no rules, tuned's built-in decision chooses. */
struct hotfix_tuned_steering {
    struct {
        int algorithm, its_parameters[4];
    } forced[HOTFIX_TUNED_COLLECTIVES];
    const struct hotfix_tuned_rules *rules[HOTFIX_TUNED_COLLECTIVES]; /* see series_coll.h */
};

/* NULL if this build's module has other fields. */
static inline struct hotfix_tuned_steering *hotfix_tuned_steering_of(mca_coll_base_module_t *tuned)
{
    size_t base = mca_coll_base_module_t_class.cls_sizeof;
    return tuned->super.obj_class->cls_sizeof == base + sizeof(struct hotfix_tuned_steering)
               ? (void *)((char *)tuned + base)
               : NULL;
}

struct hotfix_tuned_setting {
    int forced;
    const struct hotfix_tuned_rules *rules;
};

/* Changes how one collective is steered, and returns how it was. */
static inline struct hotfix_tuned_setting hotfix_tuned_steer(struct hotfix_tuned_steering *steering,
                                                             int collective,
                                                             struct hotfix_tuned_setting setting)
{
    struct hotfix_tuned_setting before = {steering->forced[collective].algorithm,
                                          steering->rules[collective]};
    HOTFIX_WRITE(steering->forced[collective].algorithm, setting.forced);
    HOTFIX_WRITE(steering->rules[collective], setting.rules);
    return before;
}

#endif
