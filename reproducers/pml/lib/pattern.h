/* SPDX-License-Identifier: BSD-3-Clause */
/* Message contents that tell each message, and each position in it, from every other. */
#ifndef REPRODUCERS_PML_LIB_PATTERN_H
#define REPRODUCERS_PML_LIB_PATTERN_H

#include "reproducers/harness.h"

static inline int pattern_item(int seed, int position)
{
    return (int)((unsigned)seed * 1000003U + (unsigned)position);
}

static inline int *fill_pattern(int *data, int count, int seed)
{
    for (int i = 0; i < count; i++)
        data[i] = pattern_item(seed, i);
    return data;
}

static inline void expect_pattern(const int *data, int count, int seed, const char *what)
{
    int right = 0;
    while (right < count && data[right] == pattern_item(seed, right))
        right++;
    expect(right == count, "%s: item %d of %d is wrong", what, right, count);
}

/* The number of ranks that a send on `comm` can name. */
static inline int peer_count(MPI_Comm comm)
{
    int inter, count;
    MPI_Comm_test_inter(comm, &inter);
    (inter ? MPI_Comm_remote_size : MPI_Comm_size)(comm, &count);
    return count;
}

#endif
