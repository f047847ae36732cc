/* SPDX-License-Identifier: BSD-3-Clause */
/* A lane carries one draw from its call to its verdict. Several may be under way at once. */
#ifndef TESTS_COLL_DRAWS_LANE_H
#define TESTS_COLL_DRAWS_LANE_H

#include "tests/coll/draws/reference.h"

enum {
    LANES = 4
};

/* Makes the call. A blocking one has then ended, and a persistent one has been started. */
void begin_draw(int lane, const struct draw *draw, const struct members *members, bool spells_out);

/* Waits, and compares with the reference. A persistent request runs a second time. */
void end_draw(int lane);

#endif
