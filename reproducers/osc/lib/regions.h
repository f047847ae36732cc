/* SPDX-License-Identifier: BSD-3-Clause */
/* Any sequence of attaches and detaches is valid as long as regions do not overlap, and every byte
 * of an attached region is reachable. Errors have MPI's classes and leave the window usable. */
#ifndef REPRODUCERS_OSC_LIB_REGIONS_H
#define REPRODUCERS_OSC_LIB_REGIONS_H

#include "reproducers/osc/lib/windows.h"

/* How closely an access is held against the attached regions. */
enum range_check {
    BY_BYTE,
    BY_PAGE /* it is out of range only if its page has nothing attached */
};

/* Empty regions, touching ones, new pages at an old address, a type across two, and errors. */
void use_unusual_regions(enum range_check check);

/* `stride` is the bytes from one region to the next. With `until_refused` it attaches what it can,
 * and must then be able to use and detach that. */
void use_many_regions(MPI_Aint wanted, MPI_Aint stride, bool until_refused);

#endif
