/* SPDX-License-Identifier: BSD-3-Clause */
/* How a fix of MPI-IO describes itself to the engine. fixes/ID.c defines one `ID_fix`. */
#ifndef IO_SAFEFILE_DESCRIPTOR_H
#define IO_SAFEFILE_DESCRIPTOR_H

#include "io_safefile/lib/findings.h"

#define ON(action) (1U << (action))

/* One case of a step that stock gets wrong. A step meets the rules in the catalogue's order. */
struct io_rule {
    /* The triggers: one of these actions, with one of these traits. */
    unsigned actions, traits;

    /* Sends and changes nothing. The engine reports what it finds, counts, and calls `repair`. */
    enum hotfix_finding (*detect)(struct file *file, const struct call *call);
    ssize_t (*repair)(struct file *file, const struct call *call);
    /* In place of both, for a case that shows only while stock works or only on some ranks. It runs
     * when observing too, and tells findings.h what it sees. */
    ssize_t (*watch)(struct file *file, const struct call *call);
};

struct io_fix {
    struct hotfix_fix base;
    const struct io_rule *const *rules;
};

#define RULES(...) ((const struct io_rule *const[]){__VA_ARGS__, NULL})

/* Hands a step, or a changed copy of it, to the later rules and then to stock. */
ssize_t pass_on(struct file *file, const struct call *call);

/* The same for a batch, as a new step if `within` is NULL and otherwise in place of that one. */
ssize_t pass_batch(struct file *file, const struct call *within, const struct batch *batch);

/* Starts the step FAILED_BATCH, if `batch` with its result and error is one. */
ssize_t judge_batch(struct file *file, const struct batch *batch);

#endif
