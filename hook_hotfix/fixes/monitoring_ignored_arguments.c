/* SPDX-License-Identifier: BSD-3-Clause */
/* With MPI_IN_PLACE the send datatype may hold anything, but mca_coll_monitoring_alltoall and its
 * like take its size. coll/monitoring sees a call before coll/safebasic can repair it.
 *
 * In a monitored job such a call gets the receive datatype there, as the bindings of MPI_Alltoallv
 * and MPI_Alltoallw already arrange.
 *
 * Upstream: no report found. */
#include "common/host/imports.h"
#include "hook_hotfix/lib/descriptor.h"

/* The parameter pml_monitoring_enable is gone once the pml is chosen, and its value is not. */
static const char *arm(void)
{
    const int *level =
        hotfix_function_beside((const void *)ompi_comm_free, "mca_common_monitoring_enabled");
    if (!level || !*level)
        hotfix_not_in_use(FIX_monitoring_ignored_arguments, "coll/monitoring is not in use");
    return NULL;
}

static MPI_Datatype readable(const char *call, const void *buffer, MPI_Datatype sent,
                             MPI_Datatype received)
{
    const enum hotfix_id fix = FIX_monitoring_ignored_arguments;
    if (buffer != MPI_IN_PLACE || sent == received || sent == MPI_DATATYPE_NULL)
        return sent;
    if (!sent && hotfix_found(fix, HOTFIX_EXPOSED))
        hotfix_describe(fix, HOTFIX_EXPOSED, call, "in place, with a null pointer for a type");
    return count_repair(fix) ? received : sent;
}

/* The parameters that follow the send type, and the same as arguments. */
#define UNIFORM_PARAMETERS void *in, int in_count, MPI_Datatype in_type, MPI_Comm comm
#define UNIFORM_ARGUMENTS in, in_count, in_type, comm
#define VECTOR_PARAMETERS \
    void *in, const int *counts, const int *offsets, MPI_Datatype in_type, MPI_Comm comm
#define VECTOR_ARGUMENTS in, counts, offsets, in_type, comm

#define BOTH_FORMS(blocking, Blocking, nonblocking, Nonblocking, shape)                       \
    static __typeof__(&(Blocking)) stock_##blocking;                                          \
    static __typeof__(&(Nonblocking)) stock_##nonblocking;                                    \
    static int blocking(const void *out, int count, MPI_Datatype type, shape##_PARAMETERS)    \
    {                                                                                         \
        return stock_##blocking(out, count, readable(#Blocking, out, type, in_type),          \
                                shape##_ARGUMENTS);                                           \
    }                                                                                         \
    static int nonblocking(const void *out, int count, MPI_Datatype type, shape##_PARAMETERS, \
                           MPI_Request *request)                                              \
    {                                                                                         \
        return stock_##nonblocking(out, count, readable(#Nonblocking, out, type, in_type),    \
                                   shape##_ARGUMENTS, request);                               \
    }

BOTH_FORMS(allgather, MPI_Allgather, iallgather, MPI_Iallgather, UNIFORM)
BOTH_FORMS(allgatherv, MPI_Allgatherv, iallgatherv, MPI_Iallgatherv, VECTOR)
BOTH_FORMS(alltoall, MPI_Alltoall, ialltoall, MPI_Ialltoall, UNIFORM)

const struct library_fix monitoring_ignored_arguments_fix = {
    .base = {.id = FIX_monitoring_ignored_arguments, .arm = arm},
    .hooks = HOOKS({BINDING_HOOK(MPI_Allgather, stock_allgather, allgather)},
                   {BINDING_HOOK(MPI_Iallgather, stock_iallgather, iallgather)},
                   {BINDING_HOOK(MPI_Allgatherv, stock_allgatherv, allgatherv)},
                   {BINDING_HOOK(MPI_Iallgatherv, stock_iallgatherv, iallgatherv)},
                   {BINDING_HOOK(MPI_Alltoall, stock_alltoall, alltoall)},
                   {BINDING_HOOK(MPI_Ialltoall, stock_ialltoall, ialltoall)}),
};
