/* Describes a buffer anew. Each may make a datatype, which retype_release frees once stock has
 * been called. */
#ifndef OSC_UCXFIX_RETYPE_H
#define OSC_UCXFIX_RETYPE_H

#include "osc_ucxfix/operation.h"

/* Three buffers may each be described twice. */
struct retyping {
    int status; /* the first failure */
    int count;
    MPI_Datatype made[6];
};

/* `bytes` of the buffer's data after the first `skip`. The address stays, because a displacement at
 * the target is in a unit that only stock knows. */
struct buffer retype_slice(struct retyping *retyping, const struct buffer *buffer,
                           ompi_datatype_t *element, size_t skip, size_t bytes);

/* The same data, with a count of 1, `shift` bytes further from the same address. */
struct buffer retype_shifted(struct retyping *retyping, const struct buffer *buffer,
                             ptrdiff_t shift);

void retype_release(struct retyping *retyping);

#endif
