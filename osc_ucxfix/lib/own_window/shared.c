/* SPDX-License-Identifier: BSD-3-Clause */
/* The memory of MPI_Win_allocate_shared: one mapping, with the ranks' parts in order. */
#include "osc_ucxfix/lib/own_window/own.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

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

void *own_share(struct own_window *own, size_t size)
{
    uint64_t end = size;
    if (PMPI_Scan(MPI_IN_PLACE, &end, 1, MPI_UINT64_T, MPI_SUM, own->comm) != MPI_SUCCESS)
        return NULL;
    own->members[own->rank].shared_offset = end - size;
    /* The last rank knows the total. A mapping cannot be empty. */
    struct {
        uint64_t size;
        char name[32];
    } shared = {end + 1, "/dev/shm/ompi-hotfix-XXXXXX"};
    bool creates = own->rank == own->ranks - 1;
    int file = creates ? create_file(shared.name, shared.size) : -1;
    if (PMPI_Bcast(&shared, sizeof shared, MPI_BYTE, own->ranks - 1, own->comm) == MPI_SUCCESS &&
        !creates)
        file = open(shared.name, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    PMPI_Barrier(own->comm);
    if (file < 0)
        return NULL;
    if (creates)
        unlink(shared.name);
    void *mapping = mmap(NULL, shared.size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapping == MAP_FAILED)
        return NULL;
    own->memory = mapping;
    own->mapped_size = shared.size;
    return own->memory + end - size;
}

int own_shared_query(ompi_win_t *win, int rank, size_t *size, hotfix_unit_t *unit, void *base)
{
    const struct own_window *own = own_of(win);
    if (own->flavor != MPI_WIN_FLAVOR_SHARED)
        return MPI_ERR_RMA_FLAVOR;
    /* MPI_PROC_NULL means the first rank that has any memory. */
    if (rank == MPI_PROC_NULL)
        for (rank = 0; rank < own->ranks - 1 && own->members[rank].size == 0;)
            rank++;
    *size = own->members[rank].size;
    *unit = (hotfix_unit_t)own->members[rank].unit;
    *(void **)base = own->memory + own->members[rank].shared_offset;
    return MPI_SUCCESS;
}
