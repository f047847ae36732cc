/* SPDX-License-Identifier: BSD-3-Clause */
/* Runs one-sided operations in batches, and compares every byte of the window and of the results
 * with a model in plain memory. Each rank has slots of its own in every rank's window, so all may
 * issue at once, but all must add the same number of trials. */
#ifndef REPRODUCERS_OSC_LIB_MODEL_H
#define REPRODUCERS_OSC_LIB_MODEL_H

#include "reproducers/osc/lib/elements.h"

enum call {
    CALL_PUT,
    CALL_GET,
    CALL_ACCUMULATE,
    CALL_GET_ACCUMULATE,
    CALL_FETCH_AND_OP,
    CALL_COMPARE_AND_SWAP,
    CALL_COUNT
};

enum epoch {
    EPOCH_LOCK_ALL,
    EPOCH_SHARED,
    EPOCH_EXCLUSIVE,
    EPOCH_FENCE,
    EPOCH_POST_START,
    EPOCH_COUNT
};

struct trial {
    enum call call;
    const struct element *element;
    struct named_op op; /* for the accumulates */
    int length;         /* of the data, in elements */
    int slack;          /* how many more the receiving sides hold */
    enum form origin, target, result;
    bool with_request; /* where the call and the epoch allow it */
    bool absolute;     /* on a dynamic window: the address goes into the target type */
};

struct model;

/* On MPI_COMM_WORLD. `bytes` bounds a trial's length and twice its slack, times its extent. */
struct model *model_open(int flavor, MPI_Info info, MPI_Aint bytes, uint64_t seed);

MPI_Win model_window(const struct model *model);

/* For the trials that have not run yet, and later ones. */
void model_use_epoch(struct model *model, enum epoch epoch);

/* Runs the batch when it is full. */
void model_try(struct model *model, struct trial trial);

/* On a dynamic window it first cuts the memory into new regions, attached in a random order. */
void model_run(struct model *model);

void model_close(struct model *model);

/* Tries it with every pair of forms for the origin and the target. */
void model_try_forms(struct model *model, struct trial trial);

/* Gives `sweep` a model of each flavor of window that the arguments name. */
void model_sweep(MPI_Aint bytes, void (*sweep)(struct model *model));

#endif
