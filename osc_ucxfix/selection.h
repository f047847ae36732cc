/* The choice of the stock component, and the making of a window. */
#ifndef OSC_UCXFIX_SELECTION_H
#define OSC_UCXFIX_SELECTION_H

#include "osc_ucxfix/lib/window.h"

extern mca_base_framework_t ompi_osc_base_framework;
extern ompi_osc_base_component_t mca_osc_ucxfix_component;

/* Call once the stock components are open. */
void selection_prepare(void);

int selection_query(ompi_win_t *win, void **base, size_t size, int unit, ompi_communicator_t *comm,
                    opal_info_t *info, int flavor);

int selection_select(ompi_win_t *win, void **base, size_t size, int unit, ompi_communicator_t *comm,
                     opal_info_t *info, int flavor, int *model);

/* The osc_free of a stock window. */
int selection_free(ompi_win_t *win);

#endif
