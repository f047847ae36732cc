/* SPDX-License-Identifier: BSD-3-Clause */
/* In a collective write only the aggregators learn that the system has refused the data, and
 * fcoll/vulcan then returns success on every rank.
 *
 * write_refused records the failure and keeps an aggregator in step. Here the ranks end the call
 * with a reduction, so that all return the error.
 *
 * Upstream: no report found. */
#include "io_safefile/lib/descriptor.h"

static ssize_t share_failure(struct file *file, const struct call *call)
{
    int status = (int)pass_on(file, call);
    if (!repairs(file, FIX_write_all_refused))
        return status;
    int failure = file->failure ? file->failure : status < 0 ? MPI_ERR_IO : status;
    int shared =
        COLLECTIVE_ON(file->ompio->f_comm, allreduce, MPI_IN_PLACE, &failure, 1, MPI_INT, MPI_MAX);
    if (failure && !status && found(file, FIX_write_all_refused, HOTFIX_HIT, call))
        record_failure(file, failure);
    return status ? status : shared;
}

/* Without the reduction, only an aggregator can see the case. */
static ssize_t observe_batch(struct file *file, const struct call *call)
{
    if (call->batch->writes && !repairs(file, FIX_write_all_refused))
        found(file, FIX_write_all_refused, HOTFIX_HIT, call);
    return pass_on(file, call);
}

static const struct io_rule closing = {
    .actions = ON(WRITE), .traits = AGGREGATED, .watch = share_failure};
static const struct io_rule aggregator = {
    .actions = ON(FAILED_BATCH), .traits = AGGREGATED, .watch = observe_batch};

const struct io_fix write_all_refused_fix = {
    .base = {.id = FIX_write_all_refused},
    .rules = RULES(&closing, &aggregator),
};
