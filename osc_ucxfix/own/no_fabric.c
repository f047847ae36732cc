/* The fabric of a build without UCX's headers. It cannot be joined, so our windows serve only
 * communicators of one process, which make none of the calls that fail here. */
#include "osc_ucxfix/own/fabric.h"

#include <mpi.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

const bool fabric_is_built = false;

bool fabric_join(void)
{
    return false;
}

void fabric_leave(void)
{
}

void fabric_shut_down(void)
{
}

const void *fabric_address(size_t *size)
{
    return NULL;
}

fabric_link fabric_connect(const void *peer, size_t size)
{
    return NULL;
}

bool fabric_register(void *base, size_t size, struct fabric_memory *memory)
{
    return false;
}

void fabric_release_packed_key(struct fabric_memory *memory)
{
}

void fabric_deregister(fabric_registration registration)
{
}

fabric_key fabric_unpack(fabric_link link, const void *packed_key)
{
    return NULL;
}

void fabric_release_key(fabric_key key)
{
}

void *fabric_mapping(fabric_key key, uint64_t at)
{
    return NULL;
}

int fabric_put(const struct remote *to, const void *from, size_t size, struct tally *tally)
{
    return MPI_ERR_UNSUPPORTED_OPERATION;
}

int fabric_get(const struct remote *from, void *to, size_t size, struct tally *tally)
{
    return MPI_ERR_UNSUPPORTED_OPERATION;
}

bool fabric_delegate(const struct remote *remote, bool is_put, void *local, size_t size)
{
    return false;
}

int fabric_read(const struct remote *from, void *to, size_t size)
{
    return MPI_ERR_UNSUPPORTED_OPERATION;
}

int fabric_atomic(const struct remote *at, enum fabric_atomic action, size_t size,
                  const void *operand, void *value)
{
    return MPI_ERR_UNSUPPORTED_OPERATION;
}

bool fabric_delegate_update(const struct remote *at, enum fabric_atomic action, size_t size,
                            const void *operand, void *value)
{
    return false;
}

int fabric_flush(fabric_link link)
{
    return MPI_ERR_UNSUPPORTED_OPERATION;
}

int fabric_flush_until(fabric_link link, uint64_t deadline)
{
    return MPI_ERR_UNSUPPORTED_OPERATION;
}

/* NOLINTEND(misc-unused-parameters) */
