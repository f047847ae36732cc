/* SPDX-License-Identifier: BSD-3-Clause */
#include "pml_sync/lib/requests.h"

void (*on_failure_after_free)(ompi_communicator_t *comm);
