/* SPDX-License-Identifier: BSD-3-Clause */
/* For a type of 64 bits that stock's MPI_MIN and MPI_MAX compare with the wrong sign. */
#ifndef HOOK_HOTFIX_SIGNS_H
#define HOOK_HOTFIX_SIGNS_H

#include "hook_hotfix/lib/kernels.h"
#include "hook_hotfix/lib/whole_job.h"

#include <string.h>

enum {
    MOST_SIGNS_EXAMINED = 4 /* to look at more would cost bandwidth */
};

/* Stock picks the wrong one of two numbers exactly if their top bits differ. */
static inline enum hotfix_finding compare_signs(struct operands operands)
{
    if (operands.count > MOST_SIGNS_EXAMINED)
        return HOTFIX_EXPOSED;
    for (int i = 0; i < operands.count; i++) {
        int64_t left, right;
        memcpy(&left, (const char *)operands.left + i * sizeof left, sizeof left);
        memcpy(&right, (const char *)operands.right + i * sizeof right, sizeof right);
        if ((left ^ right) < 0)
            return HOTFIX_HIT;
    }
    return HOTFIX_SOUND;
}

static inline bool repairs_signs(enum hotfix_id fix, struct operands operands)
{
    enum hotfix_finding finding = compare_signs(operands);
    RECORD_FINDING(fix, finding, "MPI_MIN or MPI_MAX of %d items", operands.count);
    return finding != HOTFIX_SOUND && count_repair_in_job(fix);
}

#endif
