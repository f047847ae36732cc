/* SPDX-License-Identifier: BSD-3-Clause */
/* An error in a receive is raised on the receive's communicator, once, and on no other. */
#ifndef REPRODUCERS_PML_LIB_ERROR_HANDLERS_H
#define REPRODUCERS_PML_LIB_ERROR_HANDLERS_H

#include "reproducers/harness.h"

/* Truncates a message in each form of receive. With `frees`, the communicator is freed while the
 * receive is pending. */
void expect_own_handler(bool frees);

#endif
