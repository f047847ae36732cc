/* SPDX-License-Identifier: BSD-3-Clause */
/* The memory of osc/rdma's table of regions. */
#ifndef OSC_UCXFIX_SPARSE_TABLE_H
#define OSC_UCXFIX_SPARSE_TABLE_H

#include <stdbool.h>

/* The window of `slots` slots that this thread makes next gets pages for its table only as regions
 * fill it. False if that cannot be arranged for all of it. */
bool sparse_table_begin(unsigned slots);

/* Returns that window's array of a handle for each slot, or NULL if it was not seen. */
void *const *sparse_table_end(void);

void sparse_table_undo(void);

#endif
