/* SPDX-License-Identifier: BSD-3-Clause */
/* A plan is a list of steps, written once and run in any form: at once, from the progress engine,
 * or again at each MPI_Start. It owns its scratch memory, and holds the objects that it uses.
 *
 * Running out of memory while writing one sets `error`, and the plan is then never run. So callers
 * check nothing, unless they touch scratch memory themselves. */
#ifndef SAFEBASIC_PLAN_H
#define SAFEBASIC_PLAN_H

#include "coll_safebasic/lib/call.h"

struct stream;

enum action {
    SEND,
    RECEIVE,
    AWAIT,
    PACK,
    UNPACK,
    STREAM,
    COPY,
    COMBINE,
    LOCAL_BROADCAST,
    CALL_STOCK,
    START_STOCK
};

struct step {
    enum action action;
    int peer, tag;
    int first; /* of the steps to await */
    struct block block;
    union {
        ompi_communicator_t *comm;
        char *other; /* packed data, or data laid out like the block */
        const struct call *call;
        ompi_request_t *persistent;
        struct stream *stream; /* the block's count is then an offset */
    };
    ompi_op_t *op;
    ompi_request_t *request; /* while the step is under way */
};

struct holding {
    void *memory;
    opal_object_t *object;
    bool users; /* a handle that the user may free */
};

struct plan {
    struct step *steps;
    struct holding *holdings;
    int step_count, holding_count;
    int error;
    int position, awaited; /* of a run: the next step, and how far an AWAIT has come */
};

/* The first error stays. */
static inline void safebasic_plan_note(struct plan *plan, int status)
{
    if (plan->error == OMPI_SUCCESS)
        plan->error = status;
}

/* plan.c: resources. */
void *safebasic_plan_allocate(struct plan *plan, size_t bytes);
/* Scratch memory for `count` elements in the layout of `type`, whatever its bounds. */
struct block safebasic_plan_scratch(struct plan *plan, size_t count, ompi_datatype_t *type);
/* Takes over the caller's reference. NULL means that it could not be made. */
void safebasic_plan_adopt(struct plan *plan, void *object);
void safebasic_plan_hold_handle(struct plan *plan, void *handle);
void safebasic_plan_hold_comm(struct plan *plan, ompi_communicator_t *comm);
void safebasic_plan_free(struct plan *plan);

/* plan.c: steps. Messages go on in the background until they are awaited, or the plan ends. */
void safebasic_plan_send(struct plan *plan, struct block block, int peer, int tag,
                         ompi_communicator_t *comm);
void safebasic_plan_receive(struct plan *plan, struct block block, int peer, int tag,
                            ompi_communicator_t *comm);
/* Waits for every step from number `first` on. */
void safebasic_plan_await(struct plan *plan, int first);
void safebasic_plan_await_last(struct plan *plan);
void safebasic_plan_pack(struct plan *plan, struct block from, char *packed);
void safebasic_plan_unpack(struct plan *plan, const char *packed, struct block to);
void safebasic_plan_stream(struct plan *plan, struct stream *stream, size_t offset);
void safebasic_plan_copy(struct plan *plan, const char *from, struct block to);
/* `right` becomes left op right. */
void safebasic_plan_combine(struct plan *plan, ompi_op_t *op, const char *left, struct block right);
/* From rank 0. Only for blocking calls. */
void safebasic_plan_broadcast(struct plan *plan, struct block block, ompi_communicator_t *comm);
/* The repaired call itself. In the nonblocking form no AWAIT may come before it, since it takes
 * its tag when it runs. */
void safebasic_plan_stock(struct plan *plan, const struct call *call);
/* Receives `count` elements from each peer of `call` and reduces them in rank order. The result is
 * in one of two scratch `areas`, since the user's memory may be on a GPU. They start out zeroed,
 * and may serve again for a count that is no greater. */
struct block safebasic_plan_fold(struct plan *plan, const struct call *call, struct block areas[2],
                                 size_t count, int tag);

/* run.c. After an error the messages still go on, so that peers do not hang. */
int safebasic_plan_run(struct plan *plan);
void safebasic_plan_rewind(struct plan *plan);
/* Runs the steps that need no waiting. True once all have ended. */
bool safebasic_plan_advance(struct plan *plan);

/* request.c: moves the plan into *call->request, and starts it unless that is persistent. */
int safebasic_plan_submit(struct plan *plan, const struct call *call);
void safebasic_stop_progress(void);

#endif
