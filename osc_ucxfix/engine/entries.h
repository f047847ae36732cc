/* SPDX-License-Identifier: BSD-3-Clause */
/* Between a window's table of functions and struct operation. */
#ifndef OSC_UCXFIX_ENTRIES_H
#define OSC_UCXFIX_ENTRIES_H

#include "osc_ucxfix/lib/operation.h"

/* Points all ten operations of `table` at the window's triggers and `perform`. */
void operation_take_over(ompi_osc_base_module_t *table);

/* The reverse: makes the call that `operation` describes. */
int operation_call(const ompi_osc_base_module_t *table, const struct operation *operation,
                   ompi_win_t *win);

#endif
