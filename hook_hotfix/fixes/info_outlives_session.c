/* SPDX-License-Identifier: BSD-3-Clause */
/* An MPI_Info may outlive the last session, and keeps libmpi's lowest layer alive meanwhile.
 * ompi_mpi_instance_finalize_common frees all classes' destructors nonetheless, and destructs
 * MPI_SESSION_NULL, which only that layer constructs. Closed frameworks also go on listing the
 * enumerators that they have released.
 *
 * We leave the classes to that layer, and mend the other two. This happens after the hook has
 * closed, so the import stays redirected.
 *
 * Upstream: ompi#12854; fixed by commits 67d2215191 and be59665315, which are in 5.0.6. */
#include "common/host/imports.h"
#include "common/host/patch.h"
#include "hook_hotfix/lib/descriptor.h"

#include "opal/mca/base/mca_base_var_group.h"

static struct hotfix_patches lasting_patches;
static __typeof__(&opal_class_finalize) stock_class_finalize;
static const int *users_of_lowest_layer;
static opal_infosubscriber_t *null_session;
static int (*get_group)(int index, mca_base_var_group_t **group, bool even_if_closed);
static bool has_repaired;

static void forget_released_enumerators(void)
{
    mca_base_var_group_t *group;
    for (int i = 0; i < mca_base_var_group_get_count(); i++)
        if (get_group(i, &group, true) == OPAL_SUCCESS && !group->group_isvalid)
            HOTFIX_WRITE(group->group_enums.array_size, 0);
}

static int class_finalize(void)
{
    if (*users_of_lowest_layer == 0)
        return stock_class_finalize();
    OBJ_CONSTRUCT(null_session, opal_infosubscriber_t);
    forget_released_enumerators();
    has_repaired = true;
    return OPAL_SUCCESS;
}

static const char *arm(void)
{
    const void *libmpi = (const void *)ompi_comm_free;
    if (has_repaired)
        hotfix_count(FIX_info_outlives_session);
    has_repaired = false;
    users_of_lowest_layer = hotfix_function_beside(libmpi, "opal_util_initialized");
    null_session = hotfix_function_beside(libmpi, "ompi_mpi_instance_null");
    *(void **)&get_group = hotfix_function_beside(libmpi, "mca_base_var_group_get_internal");
    if (!users_of_lowest_layer || !null_session || !get_group ||
        !hotfix_redirect_import(&lasting_patches, libmpi, "opal_class_finalize",
                                (void *)&stock_class_finalize, (void *)class_finalize))
        return "libmpi's call of opal_class_finalize cannot be redirected";
    return NULL;
}

const struct library_fix info_outlives_session_fix = {
    .base = {.id = FIX_info_outlives_session, .arm = arm}};
