/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/type_contents.h"

#include <stdlib.h>

struct lengths {
    MPI_Count integers, addresses, large_counts, types;
};

#if OMPI_MAJOR_VERSION >= 6

/* They are weak, so that the plugins load in another series. */
#pragma weak PMPI_Type_get_envelope_c
#pragma weak PMPI_Type_get_contents_c
#pragma weak PMPI_Type_contiguous_c
#pragma weak PMPI_Type_vector_c
#pragma weak PMPI_Type_create_hvector_c
#pragma weak PMPI_Type_indexed_c
#pragma weak PMPI_Type_create_hindexed_c
#pragma weak PMPI_Type_create_indexed_block_c
#pragma weak PMPI_Type_create_hindexed_block_c
#pragma weak PMPI_Type_create_struct_c
#pragma weak PMPI_Type_create_subarray_c
#pragma weak PMPI_Type_create_darray_c
#pragma weak PMPI_Type_create_resized_c

static int get_envelope(MPI_Datatype type, struct lengths *of, int *combiner)
{
    return PMPI_Type_get_envelope_c(type, &of->integers, &of->addresses, &of->large_counts,
                                    &of->types, combiner);
}

static int get_contents(MPI_Datatype type, struct lengths of, struct hotfix_contents *to)
{
    return PMPI_Type_get_contents_c(type, of.integers, of.addresses, of.large_counts, of.types,
                                    to->integers, to->addresses, to->large_counts, to->types);
}

int hotfix_construct_large(const struct hotfix_contents *contents, MPI_Datatype *made)
{
    const MPI_Count *c = contents->large_counts;
    const int *n = contents->integers;
    MPI_Datatype old = contents->types[0];
    switch (contents->combiner) {
    case MPI_COMBINER_CONTIGUOUS:
        return PMPI_Type_contiguous_c(c[0], old, made);
    case MPI_COMBINER_VECTOR:
        return PMPI_Type_vector_c(c[0], c[1], c[2], old, made);
    case MPI_COMBINER_HVECTOR:
        return PMPI_Type_create_hvector_c(c[0], c[1], c[2], old, made);
    case MPI_COMBINER_INDEXED:
        return PMPI_Type_indexed_c(c[0], c + 1, c + 1 + c[0], old, made);
    case MPI_COMBINER_HINDEXED:
        return PMPI_Type_create_hindexed_c(c[0], c + 1, c + 1 + c[0], old, made);
    case MPI_COMBINER_INDEXED_BLOCK:
        return PMPI_Type_create_indexed_block_c(c[0], c[1], c + 2, old, made);
    case MPI_COMBINER_HINDEXED_BLOCK:
        return PMPI_Type_create_hindexed_block_c(c[0], c[1], c + 2, old, made);
    case MPI_COMBINER_STRUCT:
        return PMPI_Type_create_struct_c(c[0], c + 1, c + 1 + c[0], contents->types, made);
    case MPI_COMBINER_SUBARRAY:
        return PMPI_Type_create_subarray_c(n[0], c, c + n[0], c + n[0] + n[0], n[1], old, made);
    case MPI_COMBINER_DARRAY: {
        ptrdiff_t d = n[2];
        return PMPI_Type_create_darray_c(n[0], n[1], n[2], c, n + 3, n + 3 + d, n + 3 + 2 * d,
                                         n[3 + 3 * d], old, made);
    }
    case MPI_COMBINER_RESIZED:
        return PMPI_Type_create_resized_c(old, c[0], c[1], made);
    default:
        return MPI_ERR_TYPE;
    }
}

#else

static int get_envelope(MPI_Datatype type, struct lengths *of, int *combiner)
{
    int integers = 0, addresses = 0, types = 0;
    int status = PMPI_Type_get_envelope(type, &integers, &addresses, &types, combiner);
    *of = (struct lengths){integers, addresses, 0, types};
    return status;
}

static int get_contents(MPI_Datatype type, struct lengths of, struct hotfix_contents *to)
{
    return PMPI_Type_get_contents(type, (int)of.integers, (int)of.addresses, (int)of.types,
                                  to->integers, to->addresses, to->types);
}

int hotfix_construct_large(const struct hotfix_contents *contents, MPI_Datatype *made)
{
    (void)contents, (void)made;
    return MPI_ERR_TYPE;
}

#endif

int hotfix_contents_of(MPI_Datatype type, struct hotfix_contents *contents)
{
    struct lengths lengths;
    *contents = (struct hotfix_contents){0};
    int status = get_envelope(type, &lengths, &contents->combiner);
    if (status != MPI_SUCCESS)
        return status;
    contents->integers = calloc((size_t)lengths.integers + 1, sizeof(int));
    contents->addresses = calloc((size_t)lengths.addresses + 1, sizeof(MPI_Aint));
    contents->types = calloc((size_t)lengths.types + 1, sizeof(MPI_Datatype));
    if (lengths.large_counts)
        contents->large_counts = calloc((size_t)lengths.large_counts, sizeof(MPI_Count));
    if (!contents->integers || !contents->addresses || !contents->types ||
        (lengths.large_counts && !contents->large_counts))
        return MPI_ERR_NO_MEM;
    status = get_contents(type, lengths, contents);
    contents->type_count = status == MPI_SUCCESS ? (size_t)lengths.types : 0;
    return status;
}

void hotfix_free_contents(struct hotfix_contents *contents)
{
    for (size_t i = 0; i < contents->type_count; i++)
        if (contents->types[i] && !ompi_datatype_is_predefined(contents->types[i]))
            PMPI_Type_free(&contents->types[i]);
    free(contents->integers);
    free(contents->addresses);
    free(contents->large_counts);
    free(contents->types);
}
