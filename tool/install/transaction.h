/* SPDX-License-Identifier: BSD-3-Clause */
/* Carries out a plan so that jobs can start, and the tool can be killed, between any two steps. */
#ifndef TOOL_TRANSACTION_H
#define TOOL_TRANSACTION_H

#include "tool/install/plan.h"

struct transaction {
    const struct target *target;
    const struct plan *plan;
    struct record before, record;
    size_t plugins_placed;
    bool record_replaced;
};

/* After this, jobs get the new plugins. */
bool transaction_apply(struct transaction *transaction);

/* Marks the record complete. */
bool transaction_commit(struct transaction *transaction);

/* Goes back to what was there, from any point before the commit. */
bool transaction_roll_back(struct transaction *transaction);

#endif
