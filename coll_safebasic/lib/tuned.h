/* SPDX-License-Identifier: BSD-3-Clause */
/* The algorithm that a site's parameters or rules file make coll/tuned take for a blocking call. */
#ifndef SAFEBASIC_TUNED_H
#define SAFEBASIC_TUNED_H

#include "coll_safebasic/lib/descriptor.h"

enum {
    TUNED_BUILT_IN = 0,
    TUNED_UNREADABLE =
        -1 /* there is a rules file, and this build of tuned keeps it in another way */
};

struct tuned_choice {
    int algorithm; /* by its number in tuned's parameters, or one of the above */
    bool by_rule;
};

/* `bytes` are all those that a rank puts in. */
struct tuned_choice safebasic_tuned_choice(const safebasic_module_t *module, enum kind kind,
                                           size_t bytes);

/* Whether a reduction's algorithm keeps several ranks' operands in one array. */
bool safebasic_tuned_stacks_operands(const struct call *call);

/* For a reduction that does not commute: whether the choice of a rule, or else a forced one,
 * reorders its operands. */
enum diagnosis safebasic_tuned_reorders(const struct call *call, bool by_rule);

/* Leaves the choice for this call to tuned's built-in decision, which keeps the order. */
enum outcome safebasic_let_tuned_decide(struct repair *repair);

/* A ring starts each block at another rank. tuned's leaves short vectors to another algorithm. */
static inline enum diagnosis order_in_ring(const struct call *call)
{
    if (operand_count(call) >= (size_t)call->module->size)
        return HIT;
    return call->form == BLOCKING ? PRECAUTION : EXPOSED;
}

#endif
