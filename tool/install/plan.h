/* SPDX-License-Identifier: BSD-3-Clause */
/* What `install` has to change, worked out before it changes anything. */
#ifndef TOOL_PLAN_H
#define TOOL_PLAN_H

#include "tool/install/files_to_install.h"
#include "tool/jobs/survey.h"
#include "tool/site/parameter_file.h"

struct plan {
    struct wanted_files files;
    struct list directories; /* to create, parents first */
    struct list plugins;     /* the names of those to write */
    struct list foreign;     /* those among them that take the place of a file we did not write */
    struct list obsolete;    /* those of an earlier version that this one lacks */
    const char *comment_in, *prepend_to;                 /* parameter files, or NULL */
    struct installed_settings settings, settings_before; /* in the target's parameter file */
    const char *log_directory;                           /* to create, or NULL */
};

/* `trial` is a job that ran with this build's plugins added. Fails if they cannot be installed. */
struct plan make_plan(const struct ompi *ompi, const struct target *target,
                      const struct record *record, const struct survey *trial,
                      struct installed_settings settings);

bool plan_changes_settings(const struct plan *plan);

bool plan_is_empty(const struct plan *plan);

/* Each line starts with `prefix`. */
void print_plan(const struct plan *plan, const struct target *target, const char *prefix);

#endif
