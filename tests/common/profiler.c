/* SPDX-License-Identifier: BSD-3-Clause */
/* A PMPI profiler, to preload: prints each call that it sees. */
#include <stdio.h>

/* Every argument of these functions travels like a pointer, and none has more than twelve. */
#define PARAMETERS                                                                            \
    void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j, \
        void *k, void *l

#define PROFILE(name)                                                  \
    int PMPI_##name(PARAMETERS);                                       \
    __attribute__((visibility("default"))) int MPI_##name(PARAMETERS); \
    int MPI_##name(PARAMETERS)                                         \
    {                                                                  \
        fputs("profiled " #name "\n", stdout);                         \
        return PMPI_##name(a, b, c, d, e, f, g, h, i, j, k, l);        \
    }

PROFILE(Allgather)
PROFILE(Allreduce)
PROFILE(Barrier)
PROFILE(Bcast)
PROFILE(Comm_dup)
PROFILE(Comm_free)
PROFILE(Comm_rank)
PROFILE(Comm_set_attr)
PROFILE(Comm_size)
PROFILE(Get)
PROFILE(Iallgather)
PROFILE(Irecv)
PROFILE(Isend)
PROFILE(Neighbor_allgather)
PROFILE(Pack)
PROFILE(Put)
PROFILE(Reduce)
PROFILE(Type_commit)
PROFILE(Type_free)
PROFILE(Wait)
PROFILE(Win_fence)
