/* SPDX-License-Identifier: BSD-3-Clause */
/* The time of calls that the hook redirects, on two ranks. */
#include "bench/timing.h"

enum {
    BATCHES = 9,
    STEPS = 200
};

static MPI_Comm line;
static MPI_Group everyone;
static MPI_Info info;
static int out[2], in[2];

/* The binding returns from a broadcast to oneself, so no collective module adds to it. */
static void bcast_to_self(void *context)
{
    (void)context;
    MPI_Bcast(out, 1, MPI_INT, 0, MPI_COMM_SELF);
}

static void neighbor_allgather(void *context)
{
    (void)context;
    MPI_Neighbor_allgather(out, 1, MPI_INT, in, 1, MPI_INT, line);
}

static void neighbor_alltoall(void *context)
{
    (void)context;
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, line);
}

static void info_set(void *context)
{
    (void)context;
    MPI_Info_set(info, "key", "value");
}

static void create_group(void *context)
{
    MPI_Comm made;
    (void)context;
    MPI_Comm_create_group(MPI_COMM_WORLD, everyone, 0, &made);
    MPI_Comm_free(&made);
}

static void idup(void *context)
{
    MPI_Comm made;
    MPI_Request request;
    (void)context;
    MPI_Comm_idup(MPI_COMM_WORLD, &made, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&made);
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*step)(void *);
    } kinds[] = {
        {"bcast_to_self", bcast_to_self},         {"neighbor_allgather", neighbor_allgather},
        {"neighbor_alltoall", neighbor_alltoall}, {"info_set", info_set},
        {"create_group", create_group},           {"idup", idup}};
    int rank;
    MPI_Comm between;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){0}, 0, &line);
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    MPI_Info_create(&info);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (wanted(kinds[i].name, argc, argv))
            measure(kinds[i].name, BATCHES, STEPS, kinds[i].step, NULL);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &between);
    if (wanted("bcast_beside_intercomm", argc, argv))
        measure("bcast_beside_intercomm", BATCHES, STEPS, bcast_to_self, NULL);
    MPI_Finalize();
    return 0;
}
