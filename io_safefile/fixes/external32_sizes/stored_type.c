/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/fixes/external32_sizes/stored_type.h"

#include "common/host/io_external32.h"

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
static int construct(int combiner, int *n, MPI_Aint *bytes, MPI_Datatype *types, MPI_Datatype *new)
{
    MPI_Datatype old = types[0];
    switch (combiner) {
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
    int number_count, byte_count, type_count, combiner;
    PMPI_Type_get_envelope(type, &number_count, &byte_count, &type_count, &combiner);
    int *numbers = calloc((size_t)number_count + 1, sizeof *numbers);
    MPI_Aint *bytes = calloc((size_t)byte_count + 1, sizeof *bytes);
    MPI_Datatype new = NULL, *types = calloc((size_t)type_count + 1, sizeof *types);
    if (numbers && bytes && types &&
        PMPI_Type_get_contents(type, number_count, byte_count, type_count, numbers, bytes, types) ==
            MPI_SUCCESS) {
        bool has_all = true;
        for (int i = 0; i < type_count; i++) {
            MPI_Datatype part = types[i];
            types[i] = translate(part);
            has_all = has_all && types[i];
            release_type(part);
        }
        if (has_all && construct(combiner, numbers, bytes, types, &new) != MPI_SUCCESS)
            new = NULL;
        for (int i = 0; i < type_count; i++)
            release_type(types[i]);
    }
    free(numbers);
    free(bytes);
    free(types);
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
    size_t size = hotfix_stored_size(type);
    return size == type->super.size ? type : stand_in(size);
}

MPI_Datatype stored_type(MPI_Datatype type)
{
    MPI_Datatype stored = translate(type);
    if (stored)
        PMPI_Type_commit(&stored);
    return stored;
}
