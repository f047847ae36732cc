/* SPDX-License-Identifier: BSD-3-Clause */
/* Large arrays of a struct with a gap in it. */
#ifndef REPRODUCERS_COLL_LIB_SAMPLES_H
#define REPRODUCERS_COLL_LIB_SAMPLES_H

#include "reproducers/coll/lib/forms.h"

#include <stddef.h>

struct sample {
    double value;
    int index, padding;
};

enum {
    MIB = 1 << 20,
    SAMPLE_BYTES = sizeof(double) + sizeof(int) /* so that no power of two ends between samples */
};

static inline MPI_Datatype sample_type(MPI_Aint extent)
{
    MPI_Datatype fields;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offsetof(struct sample, index)},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &fields);
    return resized(fields, extent);
}

static inline void write_samples(char *data, size_t stride, int first, int count, bool blank)
{
    for (int i = first; i < first + count; i++)
        memcpy(data + (size_t)i * stride,
               &(struct sample){.value = blank ? -1 : i / 3.0, .index = blank ? -1 : i},
               SAMPLE_BYTES);
}

static inline void expect_samples(const char *data, size_t stride, int first, int count)
{
    int wrong = 0;
    for (int i = first; i < first + count; i++) {
        struct sample sample;
        memcpy(&sample, data + (size_t)i * stride, SAMPLE_BYTES);
        wrong += sample.value != i / 3.0 || sample.index != i;
    }
    EXPECT_EQUAL(wrong, 0);
}

#endif
