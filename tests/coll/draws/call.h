/* SPDX-License-Identifier: BSD-3-Clause */
/* Making a draw's call. */
#ifndef TESTS_COLL_DRAWS_CALL_H
#define TESTS_COLL_DRAWS_CALL_H

#include "tests/coll/draws/reference.h"

/* Like BEGIN in forms.h. */
int begin_call(struct trial *trial, MPI_Op op, MPI_Comm comm, MPI_Request *request);

#endif
