/* SPDX-License-Identifier: BSD-3-Clause */
/* Accumulates on one element are atomic against each other, whichever call makes them. */
#ifndef REPRODUCERS_OSC_LIB_CONTENTION_H
#define REPRODUCERS_OSC_LIB_CONTENTION_H

#include "reproducers/osc/lib/windows.h"

/* All ranks add to counters on rank 0 in every way at once, and no update may be lost.
 *
 * Arguments: the rounds, then flavors. "single" makes the promise acc_single_intrinsic. */
void contend_for_counters(void);

#endif
