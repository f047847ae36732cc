/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef IO_SAFEFILE_STORED_TYPE_H
#define IO_SAFEFILE_STORED_TYPE_H

#include "common/host/headers.h"

/* A committed type that is laid out in memory as `type` is in an external32 file, or NULL.
 * Displacements that count elements follow the stored sizes, and those in bytes stay. */
MPI_Datatype stored_type(MPI_Datatype type);

/* The type itself if it is predefined. */
MPI_Datatype copy_of_type(MPI_Datatype type);

/* For the results of both. It ignores NULL. */
void release_type(MPI_Datatype type);

#endif
