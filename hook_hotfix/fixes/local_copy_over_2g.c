/* SPDX-License-Identifier: BSD-3-Clause */
/* Between two buffers of one datatype, ompi_datatype_sndrcv cuts the count to an int. Collectives
 * copy a rank's own block with it, and shared windows all their data.
 *
 * Upstream: no report found. */
#include "common/host/datatypes.h"
#include "hook_hotfix/lib/descriptor.h"

static __typeof__(&ompi_datatype_sndrcv) next_copy;

RARELY_CALLED static bool repairs(size_t count)
{
    RECORD_FINDING(FIX_local_copy_over_2g, HOTFIX_HIT, "a copy of %zu items", count);
    return count_repair(FIX_local_copy_over_2g);
}

static int32_t copy(const void *from, hotfix_count_t from_count, const ompi_datatype_t *from_type,
                    void *to, hotfix_count_t to_count, const ompi_datatype_t *to_type)
{
    size_t count = (size_t)(from_count < to_count ? from_count : to_count);
    if (!hotfix_copy_overflows(count) || from_type != to_type || to_type->super.size == 0 ||
        !repairs(count))
        return next_copy(from, from_count, from_type, to, to_count, to_type);
    ompi_datatype_copy_content_same_ddt(to_type, count, to, (char *)from);
    return from_count > to_count ? MPI_ERR_TRUNCATE : MPI_SUCCESS;
}

const struct library_fix local_copy_over_2g_fix = {
    .base = {.id = FIX_local_copy_over_2g, .reads = READS_DATATYPES},
    .hooks = HOOKS({IMPORT_HOOK(ompi_datatype_sndrcv, next_copy, copy)})};
