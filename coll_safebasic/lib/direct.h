/* SPDX-License-Identifier: BSD-3-Clause */
/* Collectives in which each block goes straight to a process that knows its layout. */
#ifndef SAFEBASIC_DIRECT_H
#define SAFEBASIC_DIRECT_H

#include "coll_safebasic/lib/descriptor.h"

/* For a blocking gather or scatter, or an allgather between two groups, uniform or not. */
enum outcome safebasic_send_directly(struct repair *repair);

#endif
