/* SPDX-License-Identifier: BSD-3-Clause */
/* Wins the selection of each window, and finds the stock component that would have. */
#ifndef OSC_UCXFIX_SELECTION_H
#define OSC_UCXFIX_SELECTION_H

#include "osc_ucxfix/lib/window.h"

extern ompi_osc_base_component_t mca_osc_ucxfix_component;

/* For the component's init and finalize functions. */
void selection_begin(void);
void selection_end(void);

int selection_query(ompi_win_t *win, void **base, size_t size, hotfix_unit_t unit,
                    ompi_communicator_t *comm, opal_info_t *info, int flavor);

int selection_select(ompi_win_t *win, void **base, size_t size, hotfix_unit_t unit,
                     ompi_communicator_t *comm, opal_info_t *info, int flavor, int *model);

#endif
