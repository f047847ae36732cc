/* SPDX-License-Identifier: BSD-3-Clause */
/* Describes a buffer anew. Each may make a datatype, which retype_release frees once stock has
 * been called. The address stays, because a displacement at the target is in a unit that only
 * stock knows. */
#ifndef OSC_UCXFIX_RETYPE_H
#define OSC_UCXFIX_RETYPE_H

#include "common/host/datatypes.h"
#include "osc_ucxfix/lib/operation.h"

/* A run costs about 100 bytes to describe, and up to 1 KB while UCX moves it. No description has
 * more runs than this. */
enum {
    MOST_RUNS = 1 << 12
};

struct retyping {
    int status; /* the first failure */
    int count;
    MPI_Datatype made[3];
};

struct runs {
    int count;
    hotfix_count_t *lengths; /* in elements */
    MPI_Aint *offsets;
};

struct buffer retype_runs(struct retyping *retyping, intptr_t address, const struct runs *runs,
                          ompi_datatype_t *element);

/* The next two repeat the buffer's type in a copy of its description, so both should be brief. */
static inline bool is_brief(const struct buffer *buffer)
{
    return buffer->type->super.desc.used <= 4 * (size_t)MOST_RUNS &&
           hotfix_fits_one_type((size_t)buffer->count, buffer->type);
}

/* The same data, with a count of 1, `shift` bytes further from the same address. */
struct buffer retype_shifted(struct retyping *retyping, const struct buffer *buffer,
                             ptrdiff_t shift);

/* The same data, with a count of 1, in a type that stock takes to be made of MPI_BYTE. It is for
 * this process only, and for less than 2 GiB. */
struct buffer retype_as_bytes(struct retyping *retyping, const struct buffer *buffer);

void retype_release(struct retyping *retyping);

#endif
