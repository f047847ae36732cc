/* SPDX-License-Identifier: BSD-3-Clause */
#include "osc_ucxfix/lib/retype.h"

#include "common/host/type_copies.h"

static struct buffer commit(struct retyping *retyping, intptr_t address)
{
    if (retyping->status != MPI_SUCCESS)
        return (struct buffer){address, 0, MPI_BYTE};
    MPI_Datatype *type = &retyping->made[retyping->count++];
    retyping->status = hotfix_commit(*type);
    return (struct buffer){address, 1, *type};
}

struct buffer retype_runs(struct retyping *retyping, intptr_t address, const struct runs *runs,
                          ompi_datatype_t *element)
{
    if (retyping->status == MPI_SUCCESS)
        retyping->status = hotfix_create_hindexed(runs->count, runs->lengths, runs->offsets,
                                                  element, &retyping->made[retyping->count]);
    return commit(retyping, address);
}

struct buffer retype_shifted(struct retyping *retyping, const struct buffer *buffer,
                             ptrdiff_t shift)
{
    hotfix_count_t length = buffer->count;
    MPI_Aint offset = shift;
    return retype_runs(retyping, buffer->address, &(struct runs){1, &length, &offset},
                       buffer->type);
}

struct buffer retype_as_bytes(struct retyping *retyping, const struct buffer *buffer)
{
    if (retyping->status == MPI_SUCCESS)
        retyping->status = type_of_bytes(buffer, &retyping->made[retyping->count]);
    return commit(retyping, buffer->address);
}

void retype_release(struct retyping *retyping)
{
    while (retyping->count > 0)
        PMPI_Type_free(&retyping->made[--retyping->count]);
}
