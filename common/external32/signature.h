/* SPDX-License-Identifier: BSD-3-Clause */
/* The predefined types in a datatype, in their order, and what external32 makes of each. */
#ifndef HOTFIX_EXTERNAL32_SIGNATURE_H
#define HOTFIX_EXTERNAL32_SIGNATURE_H

#include "common/host/datatypes.h"

/* All are big-endian. */
enum hotfix_encoding {
    HOTFIX_SAME_BITS,
    HOTFIX_SHORTER_SIGNED,
    HOTFIX_SHORTER_UNSIGNED,
    HOTFIX_SHORTER_CHARACTER,
    HOTFIX_AS_QUAD
};

/* Some repeats of either a sequence of parts or, if there are none, one item of numbers. */
struct hotfix_signature {
    size_t repeats;
    size_t external_bytes; /* of one repeat */
    int part_count;
    struct hotfix_signature *parts;
    enum hotfix_encoding encoding;
    size_t numbers, native_bytes; /* of the item */
};

/* Returns an MPI error class. Call hotfix_signature_free whether or not it succeeds. */
int hotfix_signature_of(ompi_datatype_t *type, size_t count, struct hotfix_signature *signature);
void hotfix_signature_free(struct hotfix_signature *signature);

#endif
