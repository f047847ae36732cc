/* SPDX-License-Identifier: BSD-3-Clause */
/* Prints which callers get the fixes of bindings, and ends well either way.
 * Arguments: two copies of caller_library.so, to open before MPI_Init and after it. */
#include "reproducers/harness.h"

#include <dlfcn.h>

typedef __typeof__(&MPI_Info_set) setter;

static setter function_in(const char *path, const char *name)
{
    void *library = dlopen(path, RTLD_LAZY);
    setter function = NULL;
    if (library)
        *(void **)&function = dlsym(library, name);
    if (!function)
        give_up("%s", dlerror());
    return function;
}

static void report(const char *caller, bool is_fixed)
{
    printf("rank %d: %s is %s\n", world_rank, caller, is_fixed ? "fixed" : "stock");
}

/* Rank 1 would wait for good if only it had the fix. */
static void send_one_way(void)
{
    int peer = 1 - world_rank, one = 1, in = -1;
    MPI_Comm graph;
    MUST(MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, world_rank, &peer, &one, peer, &peer, &one,
                                        MPI_INFO_NULL, false, &graph));
    MUST(MPI_Neighbor_allgather(&one, peer, MPI_INT, &in, world_rank, MPI_INT, graph));
    if (world_rank == 1)
        report("edge", in == 1);
    MUST(MPI_Comm_free(&graph));
}

REPRODUCER_STARTED(callers, WITHOUT_MPI)
{
    MPI_Info info;
    setter early = function_in(argument(0), "set_in_library");
    MPI_Init(NULL, NULL);
    setter late = function_in(argument(1), "set_in_library");
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Info_create(&info);
    report("program", MPI_Info_set(info, "key", "") == MPI_SUCCESS);
    report("pmpi", PMPI_Info_set(info, "key", "") == MPI_SUCCESS);
    report("early", early(info, "key", "") == MPI_SUCCESS);
    report("late", late(info, "key", "") == MPI_SUCCESS);
    report("dlsym", function_in(NULL, "PMPI_Info_set")(info, "key", "") == MPI_SUCCESS);
    MPI_Info_free(&info);
    send_one_way();
    MPI_Finalize();
}
