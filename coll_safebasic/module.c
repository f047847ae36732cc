#include "coll_safebasic/module.h"

#include <string.h>

static OBJ_CLASS_INSTANCE(safebasic_module_t, mca_coll_base_module_t, NULL, NULL);

static bool is_basic(const mca_coll_base_module_t *module)
{
    return module && strcmp(module->super.obj_class->cls_name, "mca_coll_basic_module_t") == 0;
}

/* Modules are enabled in rising priority, so the communicator's table holds what we sit on.
 * The framework copies our entries over it when this returns. */
static int enable(mca_coll_base_module_t *module, ompi_communicator_t *comm)
{
    if (is_basic(hotfix_comm_collectives(comm)->coll_scatter_module))
        module->coll_scatter = safebasic_inter_scatter;
    return OMPI_SUCCESS;
}

mca_coll_base_module_t *safebasic_module_create(ompi_communicator_t *comm)
{
    hotfix_set fixes = hotfix_fixes_for(comm);
    if (!hotfix_in(fixes, FIX_inter_scatter_wait) || !OMPI_COMM_IS_INTER(comm))
        return NULL;
    safebasic_module_t *module = OBJ_NEW(safebasic_module_t);
    if (!module)
        return NULL;
    module->fixes = fixes;
    module->super.coll_module_enable = enable;
    return &module->super;
}
