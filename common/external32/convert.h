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

/* Whether the type has numbers that do not just have up to 8 bytes put in order. */
bool hotfix_external32_reencodes(ompi_datatype_t *type);

/* A buffer through which the data in external32 passes. */
struct hotfix_external32_window {
    char *bytes;
    size_t room;
    size_t filled; /* before unpacking starts */
    /* Takes packed bytes away, or brings more to unpack, and returns how many. It may be NULL. */
    size_t (*move)(struct hotfix_external32_window *window, char *bytes, size_t length);
};

/* Packs or unpacks until all is done or `move` falls short, which is no error. `converted` becomes
 * the number of the program's bytes that have passed; after a short pack, 0. */
int hotfix_external32_stream(bool packs, void *buffer, size_t count, ompi_datatype_t *type,
                             struct hotfix_external32_window *window, size_t *converted);

#endif
