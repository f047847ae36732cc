/* SPDX-License-Identifier: BSD-3-Clause */
#include "hook_hotfix/lib/graph_modules.h"

#include "common/host/components.h"
#include "common/host/patch.h"
#include "series_bindings.h"

#include <string.h>

static graph_editor *editors[HOTFIX_COUNT];
static struct hotfix_patches framework_patches, component_patches;
static mca_base_framework_open_fn_t next_open;
static mca_base_framework_close_fn_t next_close;
static __typeof__((mca_topo_base_component_t){0}.HOTFIX_TOPO_QUERY) stock_basic, stock_treematch;

static mca_topo_base_module_t *edited(mca_topo_base_module_t *module, uint32_t type)
{
    for (int fix = 0; module && type == OMPI_COMM_DIST_GRAPH && fix < HOTFIX_COUNT; fix++)
        if (editors[fix])
            editors[fix](&module->topo.dist_graph);
    return module;
}

static mca_topo_base_module_t *query_basic(HOTFIX_TOPO_QUERY_PARAMETERS)
{
    return edited(stock_basic(HOTFIX_TOPO_QUERY_ARGUMENTS), type);
}

static mca_topo_base_module_t *query_treematch(HOTFIX_TOPO_QUERY_PARAMETERS)
{
    return edited(stock_treematch(HOTFIX_TOPO_QUERY_ARGUMENTS), type);
}

static mca_topo_base_component_t *component_named(const char *name)
{
    return (mca_topo_base_component_t *)hotfix_loaded_component(&ompi_topo_base_framework, name);
}

/* The framework opens at the job's first topology. It is too late to stand down by then. */
static int open_framework(mca_base_open_flag_t flags)
{
    int status = next_open(flags);
    if (status != OMPI_SUCCESS)
        return status;
    mca_topo_base_component_t *basic = component_named("basic");
    mca_topo_base_component_t *treematch = component_named("treematch");
    bool replaced = (!basic || HOTFIX_REPLACE(&component_patches, basic->HOTFIX_TOPO_QUERY,
                                              stock_basic, query_basic)) &&
                    (!treematch || HOTFIX_REPLACE(&component_patches, treematch->HOTFIX_TOPO_QUERY,
                                                  stock_treematch, query_treematch));
    return replaced ? OMPI_SUCCESS : OMPI_ERR_OUT_OF_RESOURCE;
}

/* It unloads the components. */
static int close_framework(void)
{
    hotfix_undo(&component_patches);
    return next_close();
}

const char *edit_graph_modules(enum hotfix_id fix, graph_editor *edit)
{
    if (mca_topo_base_module_t_class.cls_sizeof != sizeof(mca_topo_base_module_t))
        return "this Open MPI's topology modules have an unknown layout";
    if (!HOTFIX_REPLACE(&framework_patches, ompi_topo_base_framework.framework_close, next_close,
                        close_framework) ||
        !HOTFIX_REPLACE(&framework_patches, ompi_topo_base_framework.framework_open, next_open,
                        open_framework)) {
        hotfix_undo(&framework_patches);
        return "memory is short";
    }
    editors[fix] = edit;
    return NULL;
}

void stop_editing_graph_modules(void)
{
    hotfix_undo(&component_patches);
    hotfix_undo(&framework_patches);
    memset((void *)editors, 0, sizeof editors);
}
