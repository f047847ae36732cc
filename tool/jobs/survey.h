/* SPDX-License-Identifier: BSD-3-Clause */
/* Runs the probe as a real job: nothing else can tell whether a plugin gets loaded. */
#ifndef TOOL_SURVEY_H
#define TOOL_SURVEY_H

#include "tool/jobs/launch.h"
#include "tool/jobs/reports.h"

struct survey {
    const char *failure; /* why the job did not work, or NULL */
    struct reports reports;
    struct list setting_problems;
    struct list directories; /* that plugins were loaded from */
    struct list bare_nodes;  /* with a process that had none */
    struct list modules;     /* of collectives: "NAME above|below CALL..." */
    const char *searched;    /* the search path of a process, or "" */
    const char *inherited;   /* the one that the launcher handed to it, or NULL */
    const char *libpmix;     /* or NULL */
};

/* With 0 `ranks`, the smallest job that communicates. */
struct survey run_survey(const struct launch *launch, int ranks, struct list environment);

/* Why some process had no working plugins, or NULL. */
const char *survey_problem(const struct survey *survey);

/* Why some fixes stood down in a process, or NULL. */
const char *survey_shortfall(const struct survey *survey);

/* Each value that some process gives a field. `otherwise` stands for a missing or empty one. */
struct list survey_values(const struct survey *survey, const char *key, const char *otherwise);

#endif
