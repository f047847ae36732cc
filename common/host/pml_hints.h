/* A communicator's info hints, whose callbacks have another type in each series. */
#ifndef HOTFIX_HOST_PML_HINTS_H
#define HOTFIX_HOST_PML_HINTS_H

#include "common/host/headers.h"

/* Takes mpi_assert_allow_overtaking on `comm` out of the pml's hands. From now on the hint takes
 * effect only if `permit` agrees, which is asked whenever it is set to true. */
void hotfix_guard_overtaking(ompi_communicator_t *comm, bool (*permit)(ompi_communicator_t *));

#endif
