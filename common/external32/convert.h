/* SPDX-License-Identifier: BSD-3-Clause */
/* Converts between a program's buffer and MPI's portable representation, external32. */
#ifndef HOTFIX_EXTERNAL32_CONVERT_H
#define HOTFIX_EXTERNAL32_CONVERT_H

#include "common/host/datatypes.h"

/* Each returns an MPI error class. `bytes` become those that the elements take in external32. */
int hotfix_external32_size(ompi_datatype_t *type, size_t count, size_t *bytes);

/* These fail with MPI_ERR_TRUNCATE if that is more than `room`, and then write nothing. A long
 * keeps its lower half, as MPI prescribes. A wide character beyond 16 bits is MPI_ERR_CONVERSION.
 */
int hotfix_external32_pack(const void *buffer, size_t count, ompi_datatype_t *type, void *external,
                           size_t room, size_t *bytes);
int hotfix_external32_unpack(void *buffer, size_t count, ompi_datatype_t *type,
                             const void *external, size_t room, size_t *bytes);

#endif
