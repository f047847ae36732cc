/* SPDX-License-Identifier: BSD-3-Clause */
/* Calling a collective in its blocking, nonblocking or persistent form. */
#ifndef REPRODUCERS_COLL_LIB_FORMS_H
#define REPRODUCERS_COLL_LIB_FORMS_H

#include "reproducers/harness.h"

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
#include <mpi-ext.h>
#define INIT(Name) MPIX_##Name##_init
#else
#define INIT(Name) MPI_##Name##_init
#endif

enum form {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT,
    FORM_COUNT
};

/* Makes the call, or its request: BEGIN(form, &request, Bcast, bcast, ARGUMENT...). */
#define BEGIN(form, request, Name, name, ...)                                           \
    ((form) == BLOCKING      ? (*(request) = MPI_REQUEST_NULL, MPI_##Name(__VA_ARGS__)) \
     : (form) == NONBLOCKING ? MPI_I##name(__VA_ARGS__, request)                        \
                             : INIT(Name)(__VA_ARGS__, MPI_INFO_NULL, request))

/* Runs what BEGIN made to its end, and frees the request. Returns the first error. */
static inline int finish_call(enum form form, int status, MPI_Request *request)
{
    if (status != MPI_SUCCESS)
        return status;
    if (form == PERSISTENT)
        status = MPI_Start(request);
    if (status == MPI_SUCCESS)
        status = MPI_Wait(request, MPI_STATUS_IGNORE);
    if (*request != MPI_REQUEST_NULL)
        MPI_Request_free(request);
    return status;
}

#define ATTEMPT(form, Name, name, ...)                                               \
    __extension__({                                                                  \
        MPI_Request attempt;                                                         \
        finish_call(form, BEGIN(form, &attempt, Name, name, __VA_ARGS__), &attempt); \
    })

#define COLLECTIVE(form, Name, name, ...) \
    must_succeed(ATTEMPT(form, Name, name, __VA_ARGS__), "MPI_" #Name)

static inline MPI_Datatype resized(MPI_Datatype type, MPI_Aint extent)
{
    MPI_Datatype result;
    MPI_Type_create_resized(type, 0, extent, &result);
    MPI_Type_commit(&result);
    return result;
}

/* One column of a matrix of ints; the next element is the next column. */
static inline MPI_Datatype column_type(int rows, int columns)
{
    MPI_Datatype strided;
    MPI_Type_vector(rows, 1, columns, MPI_INT, &strided);
    MPI_Datatype column = resized(strided, sizeof(int));
    MPI_Type_free(&strided);
    return column;
}

static inline int *ints_from(int first, int count)
{
    int *values = scratch((size_t)count, sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = first + i;
    return values;
}

static inline void expect_ints_from(const int *values, int first, int count)
{
    for (int i = 0; i < count; i++)
        EXPECT_EQUAL(values[i], first + i);
}

/* The root argument on split_intercomm(cut), if world rank 0 is the root. */
static inline int first_as_root(int cut)
{
    return world_rank >= cut ? 0 : world_rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
}

#endif
