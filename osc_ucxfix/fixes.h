/* Each of these replaces the entries of a stock window's table that its fixes need. */
#ifndef OSC_UCXFIX_FIXES_H
#define OSC_UCXFIX_FIXES_H

#include "osc_ucxfix/window.h"

void mend_attach_refcount(struct window *window, ompi_osc_base_module_t *table);

#endif
