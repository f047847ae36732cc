/* SPDX-License-Identifier: BSD-3-Clause */
/* Components that we do not know, such as coll/ucc and coll/hcoll. See offloads.c. */
#ifndef SAFEBASIC_OFFLOADS_H
#define SAFEBASIC_OFFLOADS_H

#include "coll_safebasic/lib/module.h"

/* Call after safebasic_find_stock_parameters. Returns our priority on the
 * communicators that an offload may serve, which is at most `priority`. */
int safebasic_find_offloads(int priority);

/* Marks those `slots` of a communicator being made whose calls may go on to an offload. False if
 * none is enabled so far. */
bool safebasic_mark_offloaded_slots(ompi_communicator_t *comm, const struct hotfix_coll_slot *slots,
                                    bool marks[HOTFIX_COLL_SLOTS]);

#endif
