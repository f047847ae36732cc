/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Info_set rejects an empty value, though MPI limits only the greatest length. We let it check
 * and store a blank, and then store the empty string.
 *
 * Upstream: ompi#14246; commit 5e21b7b21f fixes it after 5.0. */
#include "hook_hotfix/lib/arguments.h"

static __typeof__(&MPI_Info_set) next_info_set;

static int info_set(MPI_Info info, const char *key, const char *value)
{
    if (!value || value[0] || !repairs_rejection(FIX_info_empty_value, "an empty value"))
        return next_info_set(info, key, value);
    int status = next_info_set(info, key, " ");
    if (status == MPI_SUCCESS && ompi_info_set(info, key, value) != OMPI_SUCCESS)
        return MPI_ERR_NO_MEM;
    return status;
}

const struct library_fix info_empty_value_fix = {
    .base = {.id = FIX_info_empty_value},
    .hooks = HOOKS({BINDING_HOOK(MPI_Info_set, next_info_set, info_set)})};
