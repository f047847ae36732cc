/* SPDX-License-Identifier: BSD-3-Clause */
/* coll/han: whether a call reaches it, and how the ranks are placed on the nodes. */
#ifndef SAFEBASIC_HAN_H
#define SAFEBASIC_HAN_H

#include "coll_safebasic/lib/descriptor.h"

struct placement {
    bool agreed;      /* it came from an allgather, so every rank has it */
    bool even;        /* there are several nodes, all with the same number of ranks above 1 */
    bool interleaved; /* some node's ranks are not consecutive */
    /* For each rank: those with its place on their nodes are in another order than the first.
     * Where han misplaces only vectors: its node's first rank is not that node's number. */
    bool out_of_order[];
};

/* The agreed placement, or else what this rank finds out by itself. NULL if it cannot. */
const struct placement *safebasic_placement(const struct call *call);

/* Collective. While it runs, module->agreeing_on_placement is set. Returns an MPI status. */
int safebasic_agree_on_placement(const struct call *call);

/* Whether nothing but coll/sync lies between us and han. */
bool safebasic_goes_to_han(const struct call *call);

/* Gives a call that goes to han to the module under it. */
enum outcome safebasic_bypass_han(struct repair *repair);

/* The diagnosis of a call that han's default algorithm certainly gets wrong. han runs that only if
 * the placement is even, and no parameter chooses another. */
enum diagnosis safebasic_fails_in_han(const struct call *call);

/* Whether han may cut a reduction into segments. */
bool safebasic_han_cuts_reduction(const struct call *call);

#endif
