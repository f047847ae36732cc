/* SPDX-License-Identifier: BSD-3-Clause */
/* The requests by which libmpi makes a communicator. Each is a list of steps, which one thread at a
 * time runs as it makes progress. */
#ifndef HOOK_HOTFIX_CONSTRUCTOR_STEPS_H
#define HOOK_HOTFIX_CONSTRUCTOR_STEPS_H

#include "common/host/host.h"

#include "ompi/communicator/comm_request.h"

/* Open MPI does not promise to export these. */
#pragma weak ompi_comm_request_get
#pragma weak ompi_comm_request_schedule_append
#pragma weak ompi_comm_request_start

/* NULL if they are not. */
static inline const char *why_steps_are_hidden(void)
{
    return &ompi_comm_request_get && &ompi_comm_request_schedule_append && &ompi_comm_request_start
               ? NULL
               : "this libmpi hides its requests for new communicators";
}

/* A request to be started, or NULL if memory is short. `step` runs once `awaited`, if that is not
 * NULL, is complete and freed. */
static inline ompi_comm_request_t *new_steps(ompi_comm_request_callback_fn_t step,
                                             ompi_request_t *awaited)
{
    ompi_comm_request_t *steps = ompi_comm_request_get();
    return steps && ompi_comm_request_schedule_append(steps, step, &awaited, awaited != NULL) ==
                        OMPI_SUCCESS
               ? steps
               : NULL;
}

#endif
