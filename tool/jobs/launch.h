/* SPDX-License-Identifier: BSD-3-Clause */
/* Builds the jobs that run our MPI programs on an install. */
#ifndef TOOL_LAUNCH_H
#define TOOL_LAUNCH_H

#include "tool/jobs/job.h"
#include "tool/site/ompi.h"

struct launch {
    const char *programs;        /* their directory */
    struct list launcher;        /* what precedes -n */
    struct list environment;     /* for every job */
    const char *library_setting; /* makes a program use the install's libmpi, or NULL if it does */
    bool is_local;               /* false with the user's own launcher */
};

/* With no words in `launcher`, it takes the install's mpirun. */
struct launch prepare_launch(const struct ompi *ompi, struct list launcher);

/* For jobs on this machine that use btl/tcp, unless the site has an exclude list. */
void keep_tcp_on_loopback(struct launch *launch, const struct ompi *ompi);

/* The caller adds the arguments. `preload` is a file beside the program, or NULL. */
struct job job_for(const struct launch *launch, const char *ranks, const char *program,
                   const char *preload);

#endif
