/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/fixes/external32_sizes/stored_type.h"

#include "common/host/type_contents.h"
#include "io_safefile/lib/view.h"

MPI_Datatype copy_of_type(MPI_Datatype type)
{
    MPI_Datatype copy = type;
    if (!ompi_datatype_is_predefined(type) && PMPI_Type_dup(type, &copy) != MPI_SUCCESS)
        return NULL;
    return copy;
}

void release_type(MPI_Datatype type)
{
    if (type && !ompi_datatype_is_predefined(type))
        PMPI_Type_free(&type);
}

/* Calls a constructor with what MPI_Type_get_contents gives for it. */
static int construct(const struct hotfix_contents *contents, MPI_Datatype *new)
{
    const int *n = contents->integers;
    const MPI_Aint *bytes = contents->addresses;
    MPI_Datatype *types = contents->types, old = types[0];
    switch (contents->combiner) {
    case MPI_COMBINER_DUP:
        return PMPI_Type_dup(old, new);
    case MPI_COMBINER_CONTIGUOUS:
        return PMPI_Type_contiguous(n[0], old, new);
    case MPI_COMBINER_VECTOR:
        return PMPI_Type_vector(n[0], n[1], n[2], old, new);
    case MPI_COMBINER_HVECTOR:
        return PMPI_Type_create_hvector(n[0], n[1], bytes[0], old, new);
    case MPI_COMBINER_INDEXED:
        return PMPI_Type_indexed(n[0], n + 1, n + 1 + n[0], old, new);
    case MPI_COMBINER_HINDEXED:
        return PMPI_Type_create_hindexed(n[0], n + 1, bytes, old, new);
    case MPI_COMBINER_INDEXED_BLOCK:
        return PMPI_Type_create_indexed_block(n[0], n[1], n + 2, old, new);
    case MPI_COMBINER_HINDEXED_BLOCK:
        return PMPI_Type_create_hindexed_block(n[0], n[1], bytes, old, new);
    case MPI_COMBINER_STRUCT:
        return PMPI_Type_create_struct(n[0], n + 1, bytes, types, new);
    case MPI_COMBINER_SUBARRAY: {
        ptrdiff_t d = n[0];
        return PMPI_Type_create_subarray(n[0], n + 1, n + 1 + d, n + 1 + 2 * d, n[1 + 3 * d], old,
                                         new);
    }
    case MPI_COMBINER_DARRAY: {
        ptrdiff_t d = n[2];
        return PMPI_Type_create_darray(n[0], n[1], n[2], n + 3, n + 3 + d, n + 3 + 2 * d,
                                       n + 3 + 3 * d, n[3 + 4 * d], old, new);
    }
    case MPI_COMBINER_RESIZED:
        return PMPI_Type_create_resized(old, bytes[0], bytes[1], new);
    default:
        return MPI_ERR_TYPE;
    }
}

static MPI_Datatype translate(MPI_Datatype type);

static MPI_Datatype rebuild(MPI_Datatype type)
{
    struct hotfix_contents contents;
    MPI_Datatype new = NULL;
    bool has_all = hotfix_contents_of(type, &contents) == MPI_SUCCESS;
    for (size_t i = 0; i < contents.type_count; i++) {
        MPI_Datatype part = contents.types[i];
        contents.types[i] = translate(part);
        has_all = has_all && contents.types[i];
        release_type(part);
    }
    if (has_all && (contents.large_counts ? hotfix_construct_large : construct)(&contents, &new) !=
                       MPI_SUCCESS)
        new = NULL;
    hotfix_free_contents(&contents);
    return new;
}

/* Only the layout of a view's types matters. */
static MPI_Datatype stand_in(size_t size)
{
    MPI_Datatype bytes;
    if (size == sizeof(int32_t))
        return MPI_INT32_T;
    return PMPI_Type_contiguous((int)size, MPI_BYTE, &bytes) == MPI_SUCCESS ? bytes : NULL;
}

static MPI_Datatype translate(MPI_Datatype type)
{
    if (!ompi_datatype_is_predefined(type))
        return rebuild(type);
    size_t size = stored_size(type);
    return size == type->super.size ? type : stand_in(size);
}

MPI_Datatype stored_type(MPI_Datatype type)
{
    MPI_Datatype stored = translate(type);
    if (stored)
        PMPI_Type_commit(&stored);
    return stored;
}
