/* The memory of MPI_Win_allocate_shared: one mapping, with the ranks' parts in order. */
#include "osc_ucxfix/lib/own_window/own.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct part {
    uint64_t size, unit, offset;
};

struct shared_memory {
    char *base;
    size_t size;
    struct part parts[];
};

/* Reserving the space now spares the program a SIGBUS later. */
static int create_file(char *name, size_t size)
{
    int file = mkostemp(name, O_CLOEXEC);
    if (file < 0 || posix_fallocate(file, 0, (off_t)size) == 0)
        return file;
    close(file);
    unlink(name);
    return -1;
}

static void map_file(struct shared_memory *shared, ompi_communicator_t *comm, bool creates)
{
    char name[] = "/dev/shm/ompi-hotfix-XXXXXX";
    int file = creates ? create_file(name, shared->size) : -1;
    if (PMPI_Bcast(name, sizeof name, MPI_CHAR, 0, comm) == MPI_SUCCESS && !creates)
        file = open(name, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    void *base = file < 0 ? MAP_FAILED
                          : mmap(NULL, shared->size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    shared->base = base == MAP_FAILED ? NULL : base;
    PMPI_Barrier(comm);
    if (file >= 0)
        close(file);
    if (file >= 0 && creates)
        unlink(name);
}

void *own_share(struct own_window *own, const struct creation *new)
{
    const struct part mine = {new->size, (uint64_t) new->unit, 0};
    struct shared_memory *shared = calloc(1, sizeof *shared + (size_t)own->ranks * sizeof mine);
    own->shared = shared;
    if (!own_agree(own->comm, shared != NULL) || !shared ||
        PMPI_Allgather(&mine, 3, MPI_UINT64_T, shared->parts, 3, MPI_UINT64_T, own->comm) !=
            MPI_SUCCESS)
        return NULL;
    for (int rank = 0; rank < own->ranks; rank++) {
        shared->parts[rank].offset = shared->size;
        shared->size += shared->parts[rank].size;
    }
    shared->size++; /* a mapping cannot be empty */
    map_file(shared, own->comm, own->rank == 0);
    return shared->base ? shared->base + shared->parts[own->rank].offset : NULL;
}

void own_unshare(struct own_window *own)
{
    if (own->shared && own->shared->base)
        munmap(own->shared->base, own->shared->size);
    free(own->shared);
}

int own_shared_query(ompi_win_t *win, int rank, size_t *size, int *unit, void *base)
{
    const struct own_window *own = own_of(win);
    const struct shared_memory *shared = own->shared;
    if (!shared)
        return MPI_ERR_RMA_FLAVOR;
    /* MPI_PROC_NULL means the first rank that has any memory. */
    if (rank == MPI_PROC_NULL)
        for (rank = 0; rank < own->ranks - 1 && shared->parts[rank].size == 0;)
            rank++;
    *size = shared->parts[rank].size;
    *unit = (int)shared->parts[rank].unit;
    *(void **)base = shared->base + shared->parts[rank].offset;
    return MPI_SUCCESS;
}
