/* SPDX-License-Identifier: BSD-3-Clause */
/* The names of the collectives. */
#ifndef SAFEBASIC_NAMES_H
#define SAFEBASIC_NAMES_H

#include "coll_safebasic/lib/module.h"

/* As in Open MPI's parameters, such as "reduce_scatter". */
const char *safebasic_kind_name(enum kind kind);

/* As in a program, such as "MPI_Ireduce_scatter". */
const char *safebasic_call_name(enum kind kind, enum form form);

#endif
