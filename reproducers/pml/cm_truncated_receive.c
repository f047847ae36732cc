/* SPDX-License-Identifier: BSD-3-Clause */
/* A message with data into a buffer of no bytes is an error of class MPI_ERR_TRUNCATE, and its
 * sender completes. */
#include "reproducers/pml/lib/empty_receives.h"

REPRODUCER(cm_truncated_receive)
{
    expect_truncation_to_nothing(MPI_INT);
}
