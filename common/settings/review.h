/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds the settings that do not do what they seem to: a bad value, a misspelt name, or a line that
 * Open MPI skips or replaces. It changes none of them. */
#ifndef HOTFIX_SETTINGS_REVIEW_H
#define HOTFIX_SETTINGS_REVIEW_H

#include <stddef.h>
#include <stdint.h>

enum {
    HOTFIX_MOST_PROBLEMS = 16
};

/* The caller sets `tell` and leaves the rest zero. It is called once for each problem, with a place
 * such as "FILE:LINE: " or "". */
struct hotfix_review {
    void (*tell)(const char *place, const char *problem);
    uint64_t told[HOTFIX_MOST_PROBLEMS]; /* checksums */
    size_t count;
};

/* Review the files first. On 5.0 mpirun copies their lines into the environment. */
void hotfix_review_file(struct hotfix_review *review, const char *path);
void hotfix_review_environment(struct hotfix_review *review);

#endif
