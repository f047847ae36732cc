/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/components.h"

#include "common/host/patch.h"
#include "common/state.h"

#include "opal/mca/base/mca_base_component_repository.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool hotfix_has_include_list(const mca_base_framework_t *framework)
{
    const char *list = framework->framework_selection;
    return list && list[0] && list[0] != '^';
}

bool hotfix_includes(const mca_base_framework_t *framework, const char *name)
{
    if (!hotfix_has_include_list(framework))
        return false;
    for (const char *item = framework->framework_selection; *item; item += *item == ',') {
        size_t length = strcspn(item, ",");
        if (length == strlen(name) && memcmp(item, name, length) == 0)
            return true;
        item += length;
    }
    return false;
}

/* The first field that a subclass adds to `base`, whatever size the host gives that. */
static void *after(void *object, const opal_class_t *base)
{
    return (char *)object + base->cls_sizeof;
}

const mca_base_component_t *hotfix_loaded_component(mca_base_framework_t *framework,
                                                    const char *name)
{
    void *end = after(&framework->framework_components, &opal_object_t_class);
    for (void *item = end; (item = *(void **)after(item, &opal_object_t_class)) != end;) {
        const mca_base_component_t *component = *(void **)after(item, &opal_list_item_t_class);
        if (strcmp(component->mca_component_name, name) == 0)
            return component;
    }
    return NULL;
}

void hotfix_substitute_component(mca_base_framework_t *framework, const mca_base_component_t *copy)
{
    mca_base_component_list_item_t *item;
    OPAL_LIST_FOREACH (item, &framework->framework_components, mca_base_component_list_item_t)
        if (strcmp(item->cli_component->mca_component_name, copy->mca_component_name) == 0)
            HOTFIX_WRITE(item->cli_component, copy);
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "replaced the query of %s/%s", copy->mca_type_name,
                   copy->mca_component_name);
}

void hotfix_include_stock(mca_base_framework_t *framework, const char *names)
{
    char *users = framework->framework_selection, *both;
    if (asprintf(&both, "%s,%s", names, users) < 0)
        return;
    /* Under MPI_T and ompi_info every component is loaded already. */
    char first[MCA_BASE_MAX_COMPONENT_NAME_LEN + 1];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(names, ","), names);
    if (!hotfix_loaded_component(framework, first)) {
        /* This registers the caller again, which now finds nothing left to include. */
        HOTFIX_WRITE(framework->framework_selection, (char *)names);
        mca_base_framework_components_register(framework, MCA_BASE_REGISTER_DEFAULT);
    }
    HOTFIX_WRITE(framework->framework_selection, both);
    free(users);
}

static mca_base_component_repository_item_t *file_of(mca_base_framework_t *framework,
                                                     const char *name)
{
    opal_list_t *files;
    if (mca_base_component_repository_get_components(framework, &files) != OPAL_SUCCESS)
        return NULL;
    mca_base_component_repository_item_t *file;
    OPAL_LIST_FOREACH (file, files, mca_base_component_repository_item_t)
        if (strcmp(file->ri_name, name) == 0)
            return file;
    return NULL;
}

void hotfix_open_component_file(mca_base_framework_t *framework, const char *name)
{
    const mca_base_component_repository_item_t *file = file_of(framework, name);
    char *path;
    if (!file || asprintf(&path, "%s.so", file->ri_path) < 0)
        return;
    (void)dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    free(path);
}

bool hotfix_load_plugin(mca_base_framework_t *framework, const char *name)
{
    if (hotfix_loaded_component(framework, name))
        return true;
    mca_base_component_repository_item_t *file = file_of(framework, name);
    if (file)
        mca_base_component_repository_open(framework, file);
    const mca_base_component_t *plugin = hotfix_loaded_component(framework, name);
    return plugin && plugin->mca_register_component_params() == OPAL_SUCCESS;
}

const mca_base_component_t *hotfix_load_unlisted(mca_base_framework_t *framework, const char *name)
{
    bool is_registered = hotfix_load_plugin(framework, name);
    const mca_base_component_t *component = hotfix_loaded_component(framework, name);
    if (component) {
        opal_list_item_t *item = opal_list_remove_last(&framework->framework_components);
        OBJ_RELEASE(item);
    }
    return is_registered ? component : NULL;
}
