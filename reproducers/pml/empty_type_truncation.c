/* SPDX-License-Identifier: BSD-3-Clause */
/* A long message into no buffer is an error of class MPI_ERR_TRUNCATE, whichever datatype describes
 * the buffer. */
#include "reproducers/pml/lib/empty_receives.h"

REPRODUCER(empty_type_truncation)
{
    expect_truncation_to_nothing(contiguous_ints(0));
}
