/* SPDX-License-Identifier: BSD-3-Clause */
/* Decides which runs to make, and what they show. */
#ifndef TOOL_SEARCH_H
#define TOOL_SEARCH_H

#include "tool/diagnose/runs.h"

enum {
    RACE_PATIENCE = 10 /* times as many pairs of runs, for a failure that comes and goes */
};

enum diagnosis_kind {
    DIAGNOSIS_CURED,
    DIAGNOSIS_HARMED,
    DIAGNOSIS_NO_FAILURE,
    DIAGNOSIS_NOT_OURS,
    DIAGNOSIS_RACE,          /* it fails on both sides, but not always */
    DIAGNOSIS_TOO_RARE,      /* on one side only, which may be chance */
    DIAGNOSIS_CONTRADICTED,  /* fresh runs did not bear the search out */
    DIAGNOSIS_LOADING_CURES, /* with no fix on */
    DIAGNOSIS_LOADING_HARMS,
    DIAGNOSIS_NO_PLUGINS,
    DIAGNOSIS_OVERRULED
};

struct diagnosis {
    enum diagnosis_kind kind;
    struct sample stock, fixed;
    hotfix_set named;   /* the fixes that cure, or those to turn off */
    struct sample best; /* with only the former, or without the latter */
};

/* A result counts once it has been seen `repeats` times. */
struct diagnosis diagnose(struct experiment *experiment, int repeats);

#endif
