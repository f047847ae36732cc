/* SPDX-License-Identifier: BSD-3-Clause */
/* Tags on which the ranks of an intracommunicator can agree on a new communicator in private.
 *
 * They are negative, so MPI_ANY_TAG does not match them. They lie in the third quarter of those
 * that the pml can tell from the user's, which coll_safebasic uses only between groups.
 *
 * ompi_comm_allreduce_getnextcid lets the agreement with the lowest tag go first, and holds the
 * others back meanwhile. So one on such a tag may start only when all its ranks have arrived, and
 * two that run at once should differ in their tags. */
#ifndef HOOK_HOTFIX_CONSTRUCTOR_TAGS_H
#define HOOK_HOTFIX_CONSTRUCTOR_TAGS_H

#include "common/host/runtime.h"
#include "common/lib/checksum.h"
#include "common/private_tags.h"
#include "hook_hotfix/lib/descriptor.h"

enum constructor {
    CREATE_GROUP,
    IDUP
};

/* Numbers that are closer than hotfix_tags_in_eighth() give different tags. */
static inline int constructor_tag(ompi_communicator_t *parent, enum constructor constructor,
                                  unsigned number)
{
    unsigned count = hotfix_tags_in_eighth();
    uint64_t first =
        hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, &parent->c_contextid, sizeof parent->c_contextid);
    unsigned place = (unsigned)((first % count + number) % count);
    return -(int)((4 + constructor) * count + place);
}

/* Whether all ranks of `parent` use them for this fix. With fault tolerance, a message on a
 * negative tag fails once any rank of the parent is lost, and survivors rely on those that do not.
 */
static inline bool uses_constructor_tags(ompi_communicator_t *parent, enum hotfix_id fix)
{
    return !OMPI_COMM_IS_INTER(parent) && !hotfix_tolerates_faults() &&
           hotfix_in(hotfix_fixes_for(parent), fix);
}

#endif
