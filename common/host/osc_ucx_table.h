/* SPDX-License-Identifier: BSD-3-Clause */
/* A prediction of osc/ucx's private table of attached regions. It is fed the same attaches and
 * detaches, and has the same faults, as in osc_ucx_component.c of 4.1.4 and 5.0.3. */
#ifndef HOTFIX_HOST_OSC_UCX_TABLE_H
#define HOTFIX_HOST_OSC_UCX_TABLE_H

#include "common/host/osc_host.h"

struct ucx_table {
    int used;
    struct ucx_slot {
        uint64_t base, size;
        int references;
    } slots[UCX_TABLE_SLOTS + 1]; /* a search may look one past the end */
};

bool ucx_table_is_full(const struct ucx_table *table);

/* Returns how many references too many the region got, if detaching `base` can take them away. */
int ucx_table_attach(struct ucx_table *table, uint64_t base, uint64_t size);

void ucx_table_detach(struct ucx_table *table, uint64_t base);

#endif
