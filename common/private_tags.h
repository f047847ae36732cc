/* SPDX-License-Identifier: BSD-3-Clause */
/* Who has which of the negative tags that the pml can tell from the user's. No wildcard matches
 * them. A communicator's counter for nonblocking collectives has the upper half. The last quarter
 * of the lower half is for partitioned communication, and the rest of it for the other fixes. All
 * stay clear of the tags near -2^30 that stock keeps. */
#ifndef HOTFIX_PRIVATE_TAGS_H
#define HOTFIX_PRIVATE_TAGS_H

#include "common/host/headers.h"

static inline unsigned hotfix_tags_in_eighth(void)
{
    const unsigned most = 1U << 26, eighth = ((unsigned)mca_pml.pml_max_tag + 1) / 8;
    return eighth < most ? eighth : most;
}

/* One of the tags that the counter never reaches while coll_tag_collisions repairs. */
static inline int hotfix_private_tag(unsigned number)
{
    return -(int)(4 * hotfix_tags_in_eighth() + number % (3 * hotfix_tags_in_eighth()));
}

/* `number` is below hotfix_tags_in_eighth(). */
static inline int hotfix_partition_tag(unsigned number)
{
    return -(int)(7 * hotfix_tags_in_eighth() + number);
}

#endif
