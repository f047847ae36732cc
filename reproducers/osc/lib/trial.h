/* SPDX-License-Identifier: BSD-3-Clause */
/* One trial of the model, from its buffers to its verdict. */
#ifndef REPRODUCERS_OSC_LIB_TRIAL_H
#define REPRODUCERS_OSC_LIB_TRIAL_H

#include "reproducers/osc/lib/model.h"

/* Every buffer has `size` bytes. */
struct run {
    struct trial trial;
    size_t size;
    int rank;
    struct shape origin_shape, target_shape, result_shape;
    char *origin, *result, *expected_result, *expected_target;
    _Alignas(16) char compare[16];
    MPI_Request request;
};

/* Invents the data, the target's included, and works out what must come of it. */
void run_prepare(struct run *run, char *target, uint64_t *seed);

void run_start(struct run *run, MPI_Win win, MPI_Aint displacement);

/* If it has a request: after that, the result is there and the origin may be overwritten. */
void run_await(struct run *run);

void run_judge(struct run *run, char *target);

#endif
