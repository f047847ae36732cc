/* SPDX-License-Identifier: BSD-3-Clause */
/* How `check` tells what it found. */
#ifndef TOOL_FINDINGS_H
#define TOOL_FINDINGS_H

#include "tool/check/trial.h"

struct findings {
    const struct ompi *ompi;
    const char *version;
    struct hotfix_release release;
    struct list named;    /* the ids to report on, or none for all */
    hotfix_set observing; /* the fixes that only observe in the site's jobs */
    struct cases cases;
    struct trial *trials; /* one for each case */
    size_t left_for_all;  /* how many more cases --all has */
};

/* `defect` is NULL for a guard. */
bool is_asked(const struct findings *findings, const struct defect *defect);

void print_progress(const struct findings *findings, size_t index, size_t finished);
void print_findings(const struct findings *findings);
void print_findings_as_json(const struct findings *findings);

/* Something was tried, and nothing failed with its fix on. */
bool findings_are_good(const struct findings *findings);

#endif
