/* SPDX-License-Identifier: BSD-3-Clause */
/* Prints which callers get the fixes of bindings, and ends well either way.
 * Arguments: two copies of caller_library.so, to open before MPI_Init and after it. */
#include "reproducers/harness.h"

#include <dlfcn.h>

#define EMPTY_BUFFERS NULL, 0, MPI_INT, NULL, 0, &(int){0}, MPI_COMM_SELF

typedef __typeof__(&MPI_Pack) packer;

static packer function_in(const char *path, const char *name)
{
    void *library = dlopen(path, RTLD_LAZY);
    packer function = NULL;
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
    packer early = function_in(argument(0), "pack_in_library");
    MPI_Init(NULL, NULL);
    packer late = function_in(argument(1), "pack_in_library");
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    report("program", MPI_Pack(EMPTY_BUFFERS) == MPI_SUCCESS);
    report("pmpi", PMPI_Pack(EMPTY_BUFFERS) == MPI_SUCCESS);
    report("early", early(EMPTY_BUFFERS) == MPI_SUCCESS);
    report("late", late(EMPTY_BUFFERS) == MPI_SUCCESS);
    report("dlsym", function_in(NULL, "PMPI_Pack")(EMPTY_BUFFERS) == MPI_SUCCESS);
    send_one_way();
    MPI_Finalize();
}
