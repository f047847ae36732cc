/* SPDX-License-Identifier: BSD-3-Clause */
/* Every message arrives, whichever of a host's interfaces it is given to. Short messages take
 * turns among the links, and long ones are spread over all of them.
 *
 * Arguments: "spawn" talks to a spawned job; "window" adds one-sided traffic; "one-way" has only
 * rank 0 send, and only short messages; "answer" begins that way; "return" makes errors return;
 * "busy" keeps all ranks but 0 out of MPI for the first seconds.
 * Under "on-network --pair" it talks to the other job, through MPI_Comm_accept and
 * MPI_Comm_connect. */
#ifndef REPRODUCERS_PML_LIB_LINKS_H
#define REPRODUCERS_PML_LIB_LINKS_H

#include "reproducers/harness.h"

void use_every_link(void);

#endif
