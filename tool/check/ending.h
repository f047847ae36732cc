/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads from a reproducer's output how its job ended. reproducers/harness.h has the lines. */
#ifndef TOOL_ENDING_H
#define TOOL_ENDING_H

#include "tool/check/cases.h"
#include "tool/jobs/job.h"

enum verdict {
    VERDICT_NONE, /* the job was not run, or could not set itself up */
    VERDICT_PASS,
    VERDICT_WRONG,
    VERDICT_CRASH,
    VERDICT_HANG,
    VERDICT_ERROR
};

struct ending {
    enum verdict verdict;
    const char *detail; /* the line that shows a failure, or why there is no verdict */
    bool reached;       /* some rank came to the faulty call */
    bool as_stated;     /* it then failed in a way that the case states for this release */
    struct job_result result;
};

struct ending ending_of(const struct test_case *test_case, struct job_result result);

#endif
