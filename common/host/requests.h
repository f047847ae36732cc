/* SPDX-License-Identifier: BSD-3-Clause */
/* Facts about libmpi's requests, and the part framework. 4.1 has neither that framework nor
 * MPI_Isendrecv, so their fixes are never armed there, and are only given enough to compile. */
#ifndef HOTFIX_HOST_REQUESTS_H
#define HOTFIX_HOST_REQUESTS_H

#include "common/host/host.h"
#include "ompi/communicator/comm_request.h"
#include "ompi/errhandler/errhandler.h"

#if HOTFIX_SERIES >= 50

#include "ompi/mca/part/part.h"
#include "opal/runtime/opal.h"

#define HOTFIX_PARTITIONED_REQUEST OMPI_REQUEST_PART

/* With threads, MPI_Waitall never returns if one of its requests has failed before the call. */
#define HOTFIX_WAITALL_HANGS_ON_FAILURE false

#else

#define HOTFIX_PARTITIONED_REQUEST OMPI_REQUEST_NOOP
#define HOTFIX_WAITALL_HANGS_ON_FAILURE true

typedef struct {
    int (*part_progress)(void);
    int (*part_precv_init)(void *, size_t, size_t, ompi_datatype_t *, int, int,
                           ompi_communicator_t *, struct ompi_info_t *, ompi_request_t **);
    int (*part_psend_init)(const void *, size_t, size_t, ompi_datatype_t *, int, int,
                           ompi_communicator_t *, struct ompi_info_t *, ompi_request_t **);
    int (*part_pready)(size_t, size_t, ompi_request_t *);
    int (*part_parrived)(size_t, size_t, int *, ompi_request_t *);
} mca_part_base_module_t;

extern mca_part_base_module_t mca_part;
int MPI_Parrived(MPI_Request request, int partition, int *flag);
void opal_finalize_append_cleanup(void (*function)(void *), const char *name, void *argument);
int ompi_comm_request_schedule_append_w_flags(ompi_comm_request_t *request,
                                              ompi_comm_request_callback_fn_t callback,
                                              ompi_request_t *parts[], int count, uint32_t flags);

#endif

#pragma weak mca_part
#pragma weak opal_finalize_append_cleanup

/* The error of a request of this type goes to its communicator's handler. That of a partitioned
 * request, or of MPI_Isendrecv's, goes to MPI_COMM_SELF's. */
#define HOTFIX_REQUEST_WITH_HANDLER OMPI_REQUEST_COLL

/* From the time when the pml is enabled: has `function` called as MPI ends, while the pml and all
 * communicators still work. */
static inline void hotfix_before_communicators_end(void (*function)(void *))
{
    opal_finalize_append_cleanup(function, "ompi-hotfix", NULL);
}

#endif
