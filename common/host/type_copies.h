/* SPDX-License-Identifier: BSD-3-Clause */
/* Committing a datatype gives it a plan, by which the convertor packs and unpacks it. In 5.0 it
 * copies a run of short blocks as C values of the run's type, and gets two kinds of run wrong:
 *
 * - It rounds the stride down to a whole number of values.
 * - A long double carries only 10 of its 16 bytes on x86, and may stand for a REAL*16.
 *
 * The plan's types serve only for copying, so such a run can be named as integers instead. */
#ifndef HOTFIX_HOST_TYPE_COPIES_H
#define HOTFIX_HOST_TYPE_COPIES_H

#include "common/host/headers.h"

bool hotfix_is_miscopied(const opal_datatype_t *committed);

/* Call it before any convertor has the type. The packed bytes keep their order, so a peer needs no
 * such change. */
void hotfix_mend_copies(opal_datatype_t *committed);

/* Commits and mends a type of our own. An array of the program's elements may be such a run, though
 * the program made none. */
int hotfix_commit(ompi_datatype_t *type);

#endif
