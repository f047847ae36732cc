/* SPDX-License-Identifier: BSD-3-Clause */
/* A window may be made on any intracommunicator. */
#ifndef REPRODUCERS_OSC_LIB_EXCHANGE_H
#define REPRODUCERS_OSC_LIB_EXCHANGE_H

#include "reproducers/osc/lib/windows.h"

/* For each flavor that the arguments name, every rank puts its number in its own cell on every
 * rank, and adds it to a last one. */
void exchange_on(MPI_Comm comm);

#endif
