/* SPDX-License-Identifier: BSD-3-Clause */
/* A line on its way to the log. */
#ifndef HOTFIX_LOG_ENTRY_H
#define HOTFIX_LOG_ENTRY_H

#include "common/log/caller.h"
#include "common/log/line.h"

#include <stdatomic.h>
#include <time.h>

/* What the entries of a process have in common. */
struct hotfix_log_writer {
    char directory[PATH_MAX]; /* "" for syslog */
    char session_directory[PATH_MAX];
    uint64_t run;
    time_t started;
    _Atomic uint64_t waited; /* nanoseconds in all */
};

struct hotfix_log_entry {
    struct hotfix_log_writer *writer;
    uint64_t name; /* the same in every rank that has this to say; only one of them writes it */
    int priority;  /* in syslog */
    struct hotfix_line line; /* the writer ends it */
    struct hotfix_caller caller;

    /* The writer's own. */
    atomic_bool is_done, is_overdue;
    int error;
};

#endif
