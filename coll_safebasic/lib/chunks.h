/* SPDX-License-Identifier: BSD-3-Clause */
/* A reduce-scatter of our own, within a group or between two.
 *
 * The vector is cut into even chunks, since a group does not know the other's counts. A worker
 * reduces one chunk in rank order, as stock's leader does, so floating-point results are stock's.
 * Where chunks and shares differ, the workers then pass the pieces on within their group. */
#ifndef SAFEBASIC_CHUNKS_H
#define SAFEBASIC_CHUNKS_H

#include "coll_safebasic/lib/descriptor.h"

enum outcome safebasic_reduce_in_chunks(struct repair *repair);

/* Whether the vector is too short to give work to more than one rank of a group. */
bool safebasic_is_one_chunk(const struct call *call);

/* Another way to divide the work: runs a blocking reduce or allreduce at once, as several calls of
 * `each` elements. The plan must have no steps yet. */
enum outcome safebasic_reduce_in_parts(struct repair *repair, size_t each);

#endif
