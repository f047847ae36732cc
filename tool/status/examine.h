/* SPDX-License-Identifier: BSD-3-Clause */
/* Works out the state of each fix, and what else `status` shows, from a job that has run. */
#ifndef TOOL_EXAMINE_H
#define TOOL_EXAMINE_H

#include "tool/jobs/survey.h"

struct fix_status {
    const char *id, *state;
    const char *reason; /* or NULL */
};

struct status {
    struct ompi ompi;
    const char *version;
    struct survey survey;

    /* What the job had; NULL if it did not say. Where processes differ, these name each value. */
    const char *plugin_version, *build, *mode, *log;
    struct fix_status *fixes;
    size_t fix_count;
    const char *problem; /* why the plugins are not active, or NULL */
    struct list notes, setting_problems;
};

/* Fills in what follows the survey. */
void examine(struct status *status);

size_t count_in_state(const struct status *status, const char *state);

#endif
