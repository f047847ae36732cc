/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_neighbor_alltoallw_f and its two other forms convert one Fortran datatype for each rank of
 * the communicator. A rank with more neighbors than that, as on a small grid, hands C an array that
 * is too short. When those functions ask for the size, we answer with the number of neighbors.
 *
 * Upstream: ompi#13790; fixed by commit ee9b9baa06, which is in 5.0.11. */
#include "common/host/imports.h"
#include "common/host/patch.h"
#include "common/host/topologies.h"
#include "hook_hotfix/lib/descriptor.h"

static struct binding {
    const char *name;
    const void *start; /* or NULL */
    size_t size;
} bindings[] = {{.name = "ompi_neighbor_alltoallw_f"},
                {.name = "ompi_ineighbor_alltoallw_f"},
                {.name = "ompi_neighbor_alltoallw_init_f"},
                {.name = "ompix_neighbor_alltoallw_init_f"}};

enum {
    BINDING_COUNT = sizeof bindings / sizeof *bindings
};

static struct hotfix_patches patches;
static __typeof__(&PMPI_Comm_size) stock_comm_size;

static bool is_in_a_binding(const void *code)
{
    for (int i = 0; i < BINDING_COUNT; i++)
        if ((uintptr_t)code - (uintptr_t)bindings[i].start < bindings[i].size)
            return true;
    return false;
}

static int comm_size(MPI_Comm comm, int *size)
{
    int status = stock_comm_size(comm, size);
    if (status != MPI_SUCCESS || !OMPI_COMM_IS_TOPO(comm) ||
        !is_in_a_binding(__builtin_return_address(0)))
        return status;
    struct hotfix_degrees degrees = hotfix_degrees_in(comm);
    int most = degrees.in > degrees.out ? degrees.in : degrees.out;
    if (most <= *size)
        return status;
    RECORD_FINDING(FIX_fortran_neighbor_types, HOTFIX_HIT, "%d neighbors among %d ranks", most,
                   *size);
    if (count_repair(FIX_fortran_neighbor_types))
        *size = most;
    return status;
}

static const char *arm(void)
{
    for (int i = 0; i < BINDING_COUNT; i++) {
        bindings[i].start = hotfix_global_function(bindings[i].name);
        bindings[i].size = hotfix_function_size(bindings[i].start);
    }
    const void *library = bindings[0].start;
    if (!library) {
        hotfix_not_in_use(FIX_fortran_neighbor_types, "the program has no Fortran bindings");
        return NULL;
    }
    hotfix_keep_loaded(library);
    return hotfix_redirect_import(&patches, library, "PMPI_Comm_size", (void *)&stock_comm_size,
                                  (void *)comm_size)
               ? NULL
               : "the calls of Open MPI's Fortran library cannot be redirected";
}

static void disarm(void)
{
    hotfix_undo(&patches);
}

const struct library_fix fortran_neighbor_types_fix = {
    .base = {.id = FIX_fortran_neighbor_types, .arm = arm, .disarm = disarm}};
