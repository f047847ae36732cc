/* SPDX-License-Identifier: BSD-3-Clause */
/* Which calls reach UCC. Prints "UCC RANK CALL COUNT" lines, for comparing stock with fixed. */
#include "reproducers/coll/lib/forms.h"

#include <dlfcn.h>
#include <sys/mman.h>

static int ucc_calls;

/* Stands in front of libucc's. */
__attribute__((visibility("default"))) int ucc_collective_init(void *call, void *request,
                                                               void *team);

int ucc_collective_init(void *call, void *request, void *team)
{
    ucc_calls++;
    int (*next)(void *, void *, void *);
    *(void **)&next = dlsym(RTLD_NEXT, "ucc_collective_init");
    return next(call, request, team);
}

#define COUNT(name, call)                                      \
    do {                                                       \
        ucc_calls = 0;                                         \
        MUST(call);                                            \
        printf("UCC %d %s %d\n", world_rank, name, ucc_calls); \
    } while (0)

/* Addresses for `bytes`, all backed by the same few pages. */
static void *aliased_memory(size_t bytes)
{
    const size_t backing = 8 << 20;
    int file = memfd_create("backing", 0);
    char *start = mmap(NULL, bytes + backing, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    bool mapped = file >= 0 && ftruncate(file, (off_t)backing) == 0 && start != MAP_FAILED;
    for (size_t at = 0; mapped && at < bytes; at += backing)
        mapped = mmap(start + at, backing, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
                      0) != MAP_FAILED;
    if (!mapped)
        give_up("cannot map %zu bytes", bytes);
    return start;
}

REPRODUCER(ucc_calls)
{
    enum {
        INTS = 64,
        PAST_1_GIB = (1 << 27) + 1
    };
    MPI_Comm world = MPI_COMM_WORLD;
    int *out = ints_from(0, 2 * INTS), *in = ints_from(0, INTS * world_size);
    MPI_Datatype block = world_rank ? contiguous_ints(INTS) : column_type(INTS, 2);
    COUNT("plain-bcast", MPI_Bcast(out, INTS, MPI_INT, 0, world));
    COUNT("plain-allgather", MPI_Allgather(out, INTS, MPI_INT, in, INTS, MPI_INT, world));
    COUNT("plain-allreduce", MPI_Allreduce(out, in, INTS, MPI_INT, MPI_SUM, world));
    COUNT("derived-bcast", MPI_Bcast(out, 1, block, 0, world));
    COUNT("derived-gather", MPI_Gather(out, 1, block, in, INTS, MPI_INT, 0, world));
    COUNT("large-bcast",
          MPI_Bcast(aliased_memory(PAST_1_GIB * sizeof(double)), PAST_1_GIB, MPI_DOUBLE, 0, world));
}
