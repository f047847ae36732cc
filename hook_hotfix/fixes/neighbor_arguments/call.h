/* SPDX-License-Identifier: BSD-3-Clause */
/* A neighborhood collective in any form, on its way from the program to the binding. */
#ifndef HOOK_HOTFIX_NEIGHBOR_ARGUMENTS_CALL_H
#define HOOK_HOTFIX_NEIGHBOR_ARGUMENTS_CALL_H

#include "common/host/topologies.h"
#include "hook_hotfix/lib/arguments.h"

struct neighbor_call {
    const void *out;
    hotfix_count_t out_count;
    MPI_Datatype out_type;
    void *in;
    hotfix_count_t in_count;
    MPI_Datatype in_type;
    MPI_Comm comm;
    enum {
        BLOCKING,
        NONBLOCKING,
        PERSISTENT
    } form;
    MPI_Info info;
    MPI_Request *request;
    const void *in_counts, *in_displacements; /* of an allgatherv, in either width */
};

#define UNIFORM_ARGUMENTS_OF(call)                                                  \
    (call)->out, (call)->out_count, (call)->out_type, (call)->in, (call)->in_count, \
        (call)->in_type, (call)->comm
#define VECTOR_ARGUMENTS_OF(call)                                                    \
    (call)->out, (call)->out_count, (call)->out_type, (call)->in, (call)->in_counts, \
        (call)->in_displacements, (call)->in_type, (call)->comm

/* Whether the binding's other checks would pass. A call that fails them is left to it. */
bool may_pass_binding(const struct neighbor_call *call, struct hotfix_degrees degrees);

/* Hands the call to the communicator's collective module, and then does what the binding would. */
int alltoall_past_binding(const struct neighbor_call *call);

#endif
