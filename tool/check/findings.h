/* How `check` tells what it found. */
#ifndef TOOL_FINDINGS_H
#define TOOL_FINDINGS_H

#include "tool/check/trial.h"

struct findings {
    const struct ompi *ompi;
    const char *version;
    hotfix_set asked; /* the fixes to report on */
    struct cases cases;
    struct trial *trials; /* one for each case */
    size_t left_for_all;  /* how many more cases --all has */
};

void print_progress(const struct findings *findings, size_t index, size_t finished);
void print_findings(const struct findings *findings);
void print_findings_as_json(const struct findings *findings);

/* Something was tried, and nothing failed with its fix on. */
bool findings_are_good(const struct findings *findings);

#endif
