/* SPDX-License-Identifier: BSD-3-Clause */
/* An error in MPI_Imrecv goes to the handler of the message's communicator. */
#include "reproducers/pml/lib/error_handlers.h"

REPRODUCER(imrecv_error_handler)
{
    expect_own_handler(false);
}
