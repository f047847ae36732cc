/* SPDX-License-Identifier: BSD-3-Clause */
/* The functions behind MPI's calls for datatypes, as ompi/datatype/ompi_datatype.h declares them.
 */
#ifndef HOTFIX_HOST_DATATYPES_H
#define HOTFIX_HOST_DATATYPES_H

#include "common/host/host.h"

enum {
    /* 6.0's compute in 64 bits, and only those of vectors have the arguments below there. */
    HOTFIX_CONSTRUCTORS_TAKE_INTS = OMPI_MAJOR_VERSION < 6
};

typedef int32_t hotfix_create_vector(hotfix_count_t count, hotfix_count_t length,
                                     hotfix_unit_t stride, const ompi_datatype_t *element,
                                     ompi_datatype_t **made);
typedef int32_t hotfix_create_hvector(hotfix_count_t count, hotfix_count_t length, ptrdiff_t stride,
                                      const ompi_datatype_t *element, ompi_datatype_t **made);
typedef int32_t hotfix_create_struct(int count, const int *lengths, const ptrdiff_t *offsets,
                                     ompi_datatype_t *const *types, ompi_datatype_t **made);
typedef int32_t hotfix_create_darray(int size, int rank, int dimensions, const int *lengths,
                                     const int *distributions, const int *blocks, const int *ranks,
                                     int order, const ompi_datatype_t *element,
                                     ompi_datatype_t **made);

/* The count is an int up to 5.0.10 and a size_t from then on, in the same register. So a hook takes
 * and passes on a size_t, and reads it through hotfix_external_count. */
typedef int hotfix_pack_external(const char *representation, const void *buffer, size_t count,
                                 ompi_datatype_t *type, void *packed, MPI_Aint room,
                                 MPI_Aint *position);
typedef int hotfix_unpack_external(const char *representation, const void *packed, MPI_Aint room,
                                   MPI_Aint *position, void *buffer, size_t count,
                                   ompi_datatype_t *type);
typedef int hotfix_pack_external_size(const char *representation, size_t count,
                                      ompi_datatype_t *type, MPI_Aint *size);

static inline MPI_Count hotfix_external_count(size_t passed)
{
    return OMPI_MAJOR_VERSION < 6 ? (int)passed : (MPI_Count)passed;
}

/* Whether opal_datatype_add can take that many elements. It keeps 32 bits of the count, unless they
 * are plain bytes of one kind. */
static inline bool hotfix_fits_one_type(size_t count, const ompi_datatype_t *element)
{
    return count <= UINT32_MAX ||
           ((element->super.flags & OPAL_DATATYPE_FLAG_NO_GAPS) && element->super.desc.used == 1);
}

/* Between two buffers of one type, 6.0's ompi_datatype_sndrcv cuts the count to an int. Stock
 * copies a rank's own block with it. */
static inline bool hotfix_copy_overflows(size_t count)
{
    return HOTFIX_HAS_LARGE_CALLS && count > INT_MAX;
}

/* mpi.h names these two only if the Fortran compiler has them. Otherwise their size is 0. */
#define HOTFIX_REAL16 (&ompi_mpi_real16.dt)
#define HOTFIX_COMPLEX32 (&ompi_mpi_complex32.dt)

#endif
