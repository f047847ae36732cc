/* SPDX-License-Identifier: BSD-3-Clause */
/* coll/monitoring sees each collective first, and reads what is not there: the send type of a call
 * in place, the other group of an intercommunicator by this group's size, and any topology as a
 * grid. We give it the receive type for that send type, and keep the other two from it.
 *
 * Upstream: no report found. */
#include "common/host/components.h"
#include "common/host/patch.h"
#include "hook_hotfix/lib/descriptor.h"
#include "series_bindings.h"

extern mca_base_framework_t ompi_coll_base_framework;

static struct hotfix_patches patches;
static __typeof__((mca_coll_base_component_t){0}.collm_comm_query) stock_query;
static int (*stock_close)(void);
static mca_coll_base_module_t stock; /* only its functions, which all its modules share */
static bool is_used;

static void set_ignored_type(const void *out, MPI_Datatype *type, MPI_Datatype in_type)
{
    if (out != MPI_IN_PLACE || *type == in_type || *type == MPI_DATATYPE_NULL)
        return;
    /* A pointer to nowhere cannot be told from a real type. */
    RECORD_FINDING(FIX_monitoring_ignored_arguments, *type ? HOTFIX_SOUND : HOTFIX_HIT,
                   "in place, with a null send type");
    if (count_repair(FIX_monitoring_ignored_arguments))
        *type = in_type;
}

#define SEND_PARAMETERS const void *out, hotfix_count_t out_count, MPI_Datatype out_type
#define UNIFORM_PARAMETERS \
    SEND_PARAMETERS, void *in, hotfix_count_t in_count, MPI_Datatype in_type, MPI_Comm comm
#define UNIFORM_ARGUMENTS out, out_count, out_type, in, in_count, in_type, comm
#define VECTOR_PARAMETERS                                                                    \
    SEND_PARAMETERS, void *in, hotfix_counts_t in_counts, hotfix_offsets_t in_displacements, \
        MPI_Datatype in_type, MPI_Comm comm
#define VECTOR_ARGUMENTS out, out_count, out_type, in, in_counts, in_displacements, in_type, comm

static int allgather(UNIFORM_PARAMETERS, mca_coll_base_module_t *module)
{
    set_ignored_type(out, &out_type, in_type);
    return stock.coll_allgather(UNIFORM_ARGUMENTS, module);
}

static int iallgather(UNIFORM_PARAMETERS, MPI_Request *request, mca_coll_base_module_t *module)
{
    set_ignored_type(out, &out_type, in_type);
    return stock.coll_iallgather(UNIFORM_ARGUMENTS, request, module);
}

static int alltoall(UNIFORM_PARAMETERS, mca_coll_base_module_t *module)
{
    set_ignored_type(out, &out_type, in_type);
    return stock.coll_alltoall(UNIFORM_ARGUMENTS, module);
}

static int ialltoall(UNIFORM_PARAMETERS, MPI_Request *request, mca_coll_base_module_t *module)
{
    set_ignored_type(out, &out_type, in_type);
    return stock.coll_ialltoall(UNIFORM_ARGUMENTS, request, module);
}

static int allgatherv(VECTOR_PARAMETERS, mca_coll_base_module_t *module)
{
    set_ignored_type(out, &out_type, in_type);
    return stock.coll_allgatherv(VECTOR_ARGUMENTS, module);
}

static int iallgatherv(VECTOR_PARAMETERS, MPI_Request *request, mca_coll_base_module_t *module)
{
    set_ignored_type(out, &out_type, in_type);
    return stock.coll_iallgatherv(VECTOR_ARGUMENTS, request, module);
}

#define WRAP(module, entry, ours)              \
    do {                                       \
        stock.entry = (module)->entry;         \
        HOTFIX_WRITE((module)->entry, (ours)); \
    } while (0)

static void leave_neighbors_alone(mca_coll_base_module_t *module)
{
    HOTFIX_WRITE(module->coll_neighbor_allgather, NULL);
    HOTFIX_WRITE(module->coll_neighbor_allgatherv, NULL);
    HOTFIX_WRITE(module->coll_neighbor_alltoall, NULL);
    HOTFIX_WRITE(module->coll_neighbor_alltoallv, NULL);
    HOTFIX_WRITE(module->coll_neighbor_alltoallw, NULL);
    HOTFIX_WRITE(module->coll_ineighbor_allgather, NULL);
    HOTFIX_WRITE(module->coll_ineighbor_allgatherv, NULL);
    HOTFIX_WRITE(module->coll_ineighbor_alltoall, NULL);
    HOTFIX_WRITE(module->coll_ineighbor_alltoallv, NULL);
    HOTFIX_WRITE(module->coll_ineighbor_alltoallw, NULL);
}

static mca_coll_base_module_t *query(ompi_communicator_t *comm, int *priority)
{
    is_used = true;
    if (OMPI_COMM_IS_INTER(comm)) {
        RECORD_FINDING(FIX_monitoring_ignored_arguments, HOTFIX_EXPOSED, "an intercommunicator");
        if (count_repair(FIX_monitoring_ignored_arguments))
            return NULL;
    }
    mca_coll_base_module_t *module = stock_query(comm, priority);
    if (!module)
        return NULL;
    WRAP(module, coll_allgather, allgather);
    WRAP(module, coll_iallgather, iallgather);
    WRAP(module, coll_alltoall, alltoall);
    WRAP(module, coll_ialltoall, ialltoall);
    WRAP(module, coll_allgatherv, allgatherv);
    WRAP(module, coll_iallgatherv, iallgatherv);
    /* A distributed graph gets its topology only later. */
    if (!OMPI_COMM_IS_CART(comm) && hotfix_is_on(FIX_monitoring_ignored_arguments))
        leave_neighbors_alone(module);
    return module;
}

/* The component is unloaded next. In a job that does not monitor, that is during MPI_Init. */
static int close_component(void)
{
    if (!is_used)
        hotfix_not_in_use(FIX_monitoring_ignored_arguments, "coll/monitoring is not in use");
    hotfix_undo(&patches);
    return stock_close ? stock_close() : OMPI_SUCCESS;
}

static const char *arm(void)
{
    mca_coll_base_component_t *component = (mca_coll_base_component_t *)hotfix_loaded_component(
        &ompi_coll_base_framework, "monitoring");
    if (!component)
        hotfix_not_in_use(FIX_monitoring_ignored_arguments, "coll/monitoring is not in use");
    if (!component || (HOTFIX_REPLACE(&patches, component->collm_version.mca_close_component,
                                      stock_close, close_component) &&
                       HOTFIX_REPLACE(&patches, component->collm_comm_query, stock_query, query)))
        return NULL;
    hotfix_undo(&patches);
    return "memory is short";
}

static void disarm(void)
{
    hotfix_undo(&patches);
}

const struct library_fix monitoring_ignored_arguments_fix = {
    .base = {.id = FIX_monitoring_ignored_arguments, .arm = arm, .disarm = disarm}};
