/* SPDX-License-Identifier: BSD-3-Clause */
/* What is unusual about an operation. A rule names the traits that make it look closer. */
#ifndef OSC_UCXFIX_TRAITS_H
#define OSC_UCXFIX_TRAITS_H

#include "common/host/osc_ops.h"
#include "osc_ucxfix/lib/stock.h"

enum trait {
    ALWAYS = 1 << 0,
    ON_DEMAND = 1 << 1, /* always, once the fix has called add_triggers for the rule */
    UNEQUAL = 1 << 2,   /* the buffers differ in size, or are empty and not alike */
    /* Only an accumulate or an atomic with some data has the others. */
    DERIVED = 1 << 3,         /* some buffer's type */
    SHIFTED_ORIGIN = 1 << 4,  /* its data does not start at its address */
    REPEATED_TARGET = 1 << 5, /* a derived type with a count above 1 */
    LONG = 1 << 6,            /* more than the window's fragment */
    UNFIT_FOR_ATOMICS = 1 << 7,
    MISCOMPARED = 1 << 8,
    FLOATING = 1 << 9, /* real or complex */
    COMPLEX = 1 << 10,
    PAIR = 1 << 11,          /* with padding, such as MPI_DOUBLE_INT */
    SPLIT_PAIR = 1 << 12,    /* MPI_SHORT_INT, whose padding is in the middle */
    SEVERAL_PAIRS = 1 << 13, /* with padding */
    DERIVED_PAIRS = 1 << 14, /* several, in derived types at both origin and target */
    EXACT = 1 << 15,         /* not FLOATING */

    UNCONDITIONAL = ALWAYS | ON_DEMAND,
    PAIR_TRAITS = PAIR | SPLIT_PAIR | SEVERAL_PAIRS | DERIVED_PAIRS,
    ELEMENT_TRAITS = MISCOMPARED | FLOATING | COMPLEX | EXACT | PAIR_TRAITS
};

#define INLINED static inline __attribute__((always_inline))

INLINED bool is_like(const struct buffer *buffer, const struct buffer *other)
{
    return buffer->type == other->type && buffer->count == other->count;
}

INLINED bool is_alike(const struct operation *operation)
{
    return (!sends(operation) || is_like(&operation->origin, &operation->target)) &&
           (!fetches(operation) || is_like(&operation->result, &operation->target));
}

INLINED bool has_equal_sizes(const struct operation *operation)
{
    size_t bytes = buffer_bytes(&operation->target);
    return bytes > 0 && (!sends(operation) || buffer_bytes(&operation->origin) == bytes) &&
           (!fetches(operation) || buffer_bytes(&operation->result) == bytes);
}

INLINED unsigned traits_of_element(unsigned wanted, const struct operation *operation,
                                   const ompi_datatype_t *element)
{
    unsigned traits = 0;
    if (wanted & MISCOMPARED && type_is_miscompared(element))
        traits |= MISCOMPARED;
    if (wanted & (FLOATING | COMPLEX | EXACT))
        traits |= !type_is_real_or_complex(element) ? EXACT
                  : type_is_complex(element)        ? FLOATING | COMPLEX
                                                    : FLOATING;
    if (!(wanted & PAIR_TRAITS) || !type_has_padding(element))
        return traits;
    traits |= element == MPI_SHORT_INT ? PAIR | SPLIT_PAIR : PAIR;
    if (buffer_bytes(&operation->target) <= element->super.size)
        return traits;
    bool both = is_derived(&operation->origin) && is_derived(&operation->target);
    return traits | SEVERAL_PAIRS | (both ? DERIVED_PAIRS : 0);
}

INLINED unsigned traits_of_layout(unsigned wanted, const struct operation *operation)
{
    const struct buffer *origin = &operation->origin, *target = &operation->target;
    unsigned traits = 0;
    if (wanted & DERIVED &&
        (is_derived(target) || is_derived(origin) || is_derived(&operation->result)))
        traits |= DERIVED;
    if (wanted & SHIFTED_ORIGIN && origin->type->super.true_lb != 0)
        traits |= SHIFTED_ORIGIN;
    if (wanted & REPEATED_TARGET && target->count > 1 && is_derived(target))
        traits |= REPEATED_TARGET;
    return traits;
}

/* Those of `wanted` that the operation has. It spends no time on the others. */
INLINED unsigned traits_among(unsigned wanted, const struct window *window,
                              const struct operation *operation)
{
    const struct buffer *target = &operation->target;
    if (is_transfer(operation))
        return wanted &
               (is_alike(operation) || has_equal_sizes(operation) ? UNCONDITIONAL
                                                                  : UNCONDITIONAL | UNEQUAL);
    bool is_single = operation->kind == FETCH_AND_OP || operation->kind == COMPARE_AND_SWAP;
    bool is_plain = is_single || (is_alike(operation) && ompi_datatype_is_predefined(target->type));
    unsigned traits =
        is_plain || has_equal_sizes(operation) ? UNCONDITIONAL : UNCONDITIONAL | UNEQUAL;
    if (!(wanted & ~(UNCONDITIONAL | UNEQUAL)) ||
        (is_plain ? target->count == 0 : buffer_bytes(target) == 0))
        return traits & wanted;

    if (!is_plain)
        traits |= traits_of_layout(wanted, operation);
    if (is_single ? wanted & UNFIT_FOR_ATOMICS && !fits_atomics(window, target)
                  : wanted & LONG && buffer_bytes(target) > window->fragment)
        traits |= is_single ? UNFIT_FOR_ATOMICS : LONG;
    if (wanted & ELEMENT_TRAITS)
        traits |= traits_of_element(wanted, operation,
                                    is_plain ? target->type : type_element(target->type));
    return traits & wanted;
}

#endif
