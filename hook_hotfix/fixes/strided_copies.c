/* SPDX-License-Identifier: BSD-3-Clause */
/* opal_datatype_pack_predefined_element, and its twin for unpacking, misplace or cut the values of
 * some datatypes. Both are inlined, so the datatype is changed as it is committed;
 * common/host/type_copies.h says how.
 *
 * Upstream: no report found; 6.0 has neither fault, and 5.0.11 keeps MPI_REAL16 whole. */
#include "common/host/type_copies.h"
#include "hook_hotfix/lib/descriptor.h"

static __typeof__(&opal_datatype_commit) next_commit;

static int32_t commit(opal_datatype_t *type)
{
    bool is_new = !opal_datatype_is_committed(type);
    int32_t status = next_commit(type);
    if (is_new && hotfix_is_miscopied(type)) {
        RECORD_FINDING(FIX_strided_copies, HOTFIX_EXPOSED, "a datatype of %zu bytes", type->size);
        if (count_repair(FIX_strided_copies))
            hotfix_mend_copies(type);
    }
    return status;
}

/* pml_sync hooks the same import for a shorter time, so this hook must lie under that one. */
const struct library_fix strided_copies_fix = {
    .base = {.id = FIX_strided_copies, .reads = READS_DATATYPES},
    .early = true,
    .hooks = HOOKS({IMPORT_HOOK(opal_datatype_commit, next_commit, commit)}),
};
