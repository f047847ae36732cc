/* SPDX-License-Identifier: BSD-3-Clause */
/* The call that made a derived datatype. MPI_Type_get_contents itself refuses a type from one of
 * 6.0's large-count constructors. */
#ifndef HOTFIX_HOST_TYPE_CONTENTS_H
#define HOTFIX_HOST_TYPE_CONTENTS_H

#include "common/host/headers.h"

/* The arrays of MPI_Type_get_contents_c. */
struct hotfix_contents {
    int combiner;
    size_t type_count;
    int *integers;
    MPI_Aint *addresses;
    MPI_Count *large_counts; /* NULL unless the constructor took those */
    MPI_Datatype *types;
};

/* Returns an MPI status. Free the contents whether or not it succeeds. */
int hotfix_contents_of(MPI_Datatype type, struct hotfix_contents *contents);

/* This also frees the derived ones among the types, which may hold NULL. */
void hotfix_free_contents(struct hotfix_contents *contents);

/* For a struct. */
static inline size_t hotfix_block_length(const struct hotfix_contents *contents, size_t block)
{
    return (size_t)(contents->large_counts ? contents->large_counts[1 + block]
                                           : contents->integers[1 + block]);
}

/* Calls the constructor again, for contents that have large counts. */
int hotfix_construct_large(const struct hotfix_contents *contents, MPI_Datatype *made);

#endif
