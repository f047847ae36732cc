/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/variables.h"

#include <stdarg.h>
#include <stdio.h>

struct hotfix_variable hotfix_variable(const char *name_format, ...)
{
    char name[256];
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(name, sizeof name, name_format, arguments);
    va_end(arguments);

    struct hotfix_variable found = {0};
    mca_base_var_source_t source;
    if (mca_base_var_find_by_name(name, &found.index) != OPAL_SUCCESS ||
        mca_base_var_get_value(found.index, &found.storage, &source, NULL) != OPAL_SUCCESS)
        return (struct hotfix_variable){0};
    found.is_default = source == MCA_BASE_VAR_SOURCE_DEFAULT;
    return found;
}

void *hotfix_storage_as(struct hotfix_variable variable, mca_base_var_type_t type)
{
    const mca_base_var_t *description;
    return variable.storage && mca_base_var_get(variable.index, &description) == OPAL_SUCCESS &&
                   description->mbv_type == type
               ? variable.storage
               : NULL;
}
