/* SPDX-License-Identifier: BSD-3-Clause */
/* Makes a window, with the fixes that are about it. */
#ifndef OSC_UCXFIX_CREATION_H
#define OSC_UCXFIX_CREATION_H

#include "osc_ucxfix/lib/window.h"

/* `select` makes stock's window, of this component. */
int create_window(const struct creation *new, enum stock_component component,
                  ompi_osc_base_component_select_fn_t select);

#endif
