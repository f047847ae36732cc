/* The one-sided fixes' other uses of Open MPI's internals. */
#ifndef HOTFIX_HOST_OSC_HOST_H
#define HOTFIX_HOST_OSC_HOST_H

#include "common/host/host.h"

/* osc/ucx was rewritten for 5.0, and the two have different faults. */
enum {
    HOST_IS_4_1 = OMPI_MAJOR_VERSION < 5
};

/* Unlike the public calls, these work while MPI_Finalize frees the windows that are left. */
int host_barrier(ompi_communicator_t *comm);
void host_free_communicator(ompi_communicator_t **comm);

/* The same on all members. */
bool host_spans_jobs(ompi_communicator_t *comm);

bool host_spans_nodes(ompi_communicator_t *comm);

/* The storage of an MCA parameter of osc/`component`, or NULL. `is_default` may be NULL. */
void *host_osc_parameter(const char *component, const char *name, bool *is_default);

/* Without MPI_Init, MPI_COMM_WORLD is blank. This gives it this process's rank in the job, and
 * says whether it did; host_take_back_world_rank undoes it. */
bool host_lend_world_rank(void);
void host_take_back_world_rank(void);

/* From now on, the module's handler of the hint `key` is told "false" whatever the user sets. It
 * is still called, because it may be collective. One handler serves all windows. */
void host_pin_hint_to_false(ompi_win_t *win, const char *key);

#endif
