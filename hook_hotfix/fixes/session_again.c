/* SPDX-License-Identifier: BSD-3-Clause */
/* When its last session ends, Open MPI leaves things behind that the next one follows:
 *
 * - The accelerator and part frameworks stay open, though their components are unloaded. We keep
 *   those loaded, as they are in a build that has them in libmpi.
 * - opal_common_ucx_mca_var_register sets two parameters' defaults only the first time, and their
 *   strings have been freed since. We put them back.
 *
 * Upstream: ompi#11543 and ompi#14125. */
#include "common/host/imports.h"
#include "common/host/patch.h"
#include "common/host/variables.h"
#include "hook_hotfix/lib/descriptor.h"

#include <stdlib.h>
#include <string.h>

static const char *const open_frameworks[] = {"opal_accelerator_base_framework",
                                              "ompi_part_base_framework"};

static struct parameter {
    const char *name;
    char **storage; /* stock allocates it once, and never frees it */
    char *value;
} parameters[] = {{.name = "opal_common_ucx_tls"}, {.name = "opal_common_ucx_devices"}};

static bool has_ended_before;

static void keep_components_loaded(const char *framework_name)
{
    mca_base_framework_t *framework =
        hotfix_function_beside((const void *)ompi_comm_free, framework_name);
    if (!framework || !mca_base_framework_is_open(framework))
        return;
    mca_base_component_list_item_t *item;
    OPAL_LIST_FOREACH (item, &framework->framework_components, mca_base_component_list_item_t)
        hotfix_keep_loaded(item->cli_component);
}

static void disarm(void)
{
    has_ended_before = true;
    for (size_t i = 0; i < sizeof open_frameworks / sizeof *open_frameworks; i++)
        keep_components_loaded(open_frameworks[i]);
    for (size_t i = 0; i < sizeof parameters / sizeof *parameters; i++) {
        struct parameter *one = &parameters[i];
        one->storage =
            hotfix_storage_as(hotfix_variable("%s", one->name), MCA_BASE_VAR_TYPE_STRING);
        one->value = one->storage && *one->storage ? strdup(*one->storage) : NULL;
    }
}

static const char *arm(void)
{
    if (has_ended_before)
        hotfix_count(FIX_session_again);
    for (size_t i = 0; i < sizeof parameters / sizeof *parameters; i++) {
        struct parameter *one = &parameters[i];
        if (one->storage && !*one->storage)
            HOTFIX_WRITE(*one->storage, one->value);
        else
            free(one->value);
        one->value = NULL;
    }
    return NULL;
}

const struct library_fix session_again_fix = {
    .base = {.id = FIX_session_again, .arm = arm, .disarm = disarm}, .early = true};
