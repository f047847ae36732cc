/* SPDX-License-Identifier: BSD-3-Clause */
/* A call on its way through the rules that repair it. */
#ifndef SAFEBASIC_REPAIR_H
#define SAFEBASIC_REPAIR_H

#include "coll_safebasic/lib/plan.h"

struct repair {
    struct call call;
    struct plan plan; /* what happens before stock is called, or instead */

    /* If the call now receives into scratch memory: where the user wants the result. */
    const char *packed_result;
    struct block result;

    /* Repairs and runs a part of a blocking call, as a call of its own. */
    int (*run_part)(const struct call *part);
};

#endif
