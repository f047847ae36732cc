#ifndef PML_SYNC_FAILED_RECEIVES_H
#define PML_SYNC_FAILED_RECEIVES_H

#include "common/plugin.h"

/* Call before dropping a reference that an operation held, with that operation's outcome. */
void keep_for_error_handler(ompi_communicator_t *comm, int error);

#endif
