/* SPDX-License-Identifier: BSD-3-Clause */
/* A receive that fails after its communicator was freed still calls that one's error handler. */
#include "reproducers/pml/lib/error_handlers.h"

REPRODUCER(freed_comm_error)
{
    expect_own_handler(true);
}
