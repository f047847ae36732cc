/* SPDX-License-Identifier: BSD-3-Clause */
/* A reduce or allreduce of our own, on a binomial tree that keeps the ranks in order. */
#ifndef SAFEBASIC_ORDERED_TREE_H
#define SAFEBASIC_ORDERED_TREE_H

#include "coll_safebasic/lib/descriptor.h"

enum outcome safebasic_reduce_on_tree(struct repair *repair);

#endif
