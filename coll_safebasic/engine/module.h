/* SPDX-License-Identifier: BSD-3-Clause */
/* Putting our module on top of those that a communicator has. */
#ifndef SAFEBASIC_ENGINE_MODULE_H
#define SAFEBASIC_ENGINE_MODULE_H

#include "coll_safebasic/lib/module.h"

/* NULL if no fix repairs or observes on `comm`. */
mca_coll_base_module_t *safebasic_module_create(ompi_communicator_t *comm);

/* Call when the component closes. */
void safebasic_drop_spare_module(void);

#endif
