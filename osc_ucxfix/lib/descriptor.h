/* SPDX-License-Identifier: BSD-3-Clause */
/* How a one-sided fix describes itself to the engine. fixes/ID.c defines one `ID_fix`. */
#ifndef OSC_UCXFIX_DESCRIPTOR_H
#define OSC_UCXFIX_DESCRIPTOR_H

#include "osc_ucxfix/lib/findings.h"
#include "osc_ucxfix/lib/traits.h"

/* An operation meets at most one repair or watch of each phase: the first, in the catalogue's
 * order. What that passes on goes through the later phases. */
enum phase {
    PHASE_SIZES,
    PHASE_LAYOUTS, /* may cut an operation into several */
    PHASE_WALK,    /* stock's walk over the datatypes */
    PHASE_REGIONS, /* may try again, so no later phase cuts */
    PHASE_LOCKS,
    PHASE_ATOMICS,
    PHASE_HINTS,
    PHASE_FETCH,
    PHASE_REQUESTS,
    PHASE_COUNT
};

#define CALL(kind) (1U << (kind))
#define CALL_WITH_REQUEST(kind) CALL(REQUEST_BASED + (kind))
#define BOTH_CALLS(kind) (CALL(kind) | CALL_WITH_REQUEST(kind))
#define OP(name) (1U << OMPI_OP_##name)
#define ON(component) (1U << STOCK_##component)

enum {
    TRANSFER_CALLS = BOTH_CALLS(PUT) | BOTH_CALLS(GET),
    ARRAY_CALLS = BOTH_CALLS(ACCUMULATE) | BOTH_CALLS(GET_ACCUMULATE),
    ACCUMULATE_CALLS = ARRAY_CALLS | CALL(FETCH_AND_OP),
    EVERY_CALL = CALL(CALL_COUNT) - 1,

    NO_OP = OP(NUM_OF_TYPES),
    COMPARING_OPS = OP(MIN) | OP(MAX),
    LOCATING_OPS = OP(MINLOC) | OP(MAXLOC),
    LOGICAL_OPS = OP(LAND) | OP(LOR) | OP(LXOR),
    BITWISE_OPS = OP(BAND) | OP(BOR) | OP(BXOR),
    EVERY_OP = (1 << OP_TYPE_COUNT) - 1, /* substitutes too, and calls that have none */
    COMPUTING_OPS = EVERY_OP & ~(NO_OP | OP(REPLACE)),

    ON_ANY_KNOWN = ON(UCX) | ON(RDMA) | ON(SM) | ON(PT2PT)
};

/* One case of an operation that stock gets wrong. */
struct osc_rule {
    enum phase phase;
    bool (*applies)(const struct window *window); /* asked once; NULL means yes */
    /* The triggers: one of these calls, with one of these operations and one of these traits. */
    unsigned calls, ops, traits;

    /* Sends and changes nothing. The engine reports what it finds, counts, and calls `repair`. */
    enum hotfix_finding (*detect)(const struct window *window, const struct operation *operation);
    performer *repair;
    /* In place of both, for a case that shows only while stock works. It runs when observing too,
     * and tells findings.h what it sees. */
    performer *watch;
};

/* Any member but the first two may be left out. */
struct osc_fix {
    struct hotfix_fix base;
    unsigned components;                          /* the windows that the fix is about */
    bool (*applies)(const struct window *window); /* of those */
    size_t state_size; /* zeroed memory in the window's `states`, for its own functions */

    /* What making such a window leads to. The engine reports it, and counts the repair. */
    enum hotfix_finding (*detect)(const struct window *window, const struct creation *new);
    /* Where no component offers the window, names a loaded one that is to make it, or STOCK_NONE.
     * An error ends the window. */
    int (*provide)(const struct creation *new, enum stock_component *component);
    /* Makes the window in place of stock, or returns OPAL_ERR_TAKE_NEXT_OPTION. */
    int (*replace)(struct window *window, const struct creation *new);
    /* Calls create_rest, and may then replace entries of the window's table. It runs when observing
     * too. A fix that is earlier in the catalogue encloses a later one. */
    int (*create)(struct window *window, struct creation *new);
    void (*release)(struct window *window); /* what its state holds */

    const struct osc_rule *const *rules;
};

#define RULES(...) ((const struct osc_rule *const[]){__VA_ARGS__, NULL})

/* Other threads may be reading the triggers. */
static inline void add_triggers(struct window *window, const struct osc_rule *rule)
{
    for (unsigned calls = rule->calls; calls; calls &= calls - 1)
        for (unsigned ops = rule->ops; ops; ops &= ops - 1) {
            uint16_t *triggers = &window->triggers[__builtin_ctz(calls)][__builtin_ctz(ops)];
            __atomic_store_n(triggers, *triggers | rule->traits, __ATOMIC_RELAXED);
        }
}

#endif
