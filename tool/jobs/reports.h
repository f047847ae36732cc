/* SPDX-License-Identifier: BSD-3-Clause */
/* What each process prints with hotfix_report=2 or 3. The plugins may be of another version, with
 * other fixes than this tool's catalogue. */
#ifndef TOOL_REPORTS_H
#define TOOL_REPORTS_H

#include "tool/lib/support.h"

struct report {
    struct list fields;  /* each KEY=VALUE; a fix's is ID=STATE:COUNT */
    const char *problem; /* why it stood down, or "" */
    struct list reasons; /* each ID=WHY, with hotfix_report=3 */
};

struct reports {
    struct report *items;
    size_t count;
};

struct reports reports_in(const char *output);

/* "" if there is none. */
const char *report_field(const struct report *report, const char *key);

/* The ids that any process names. */
struct list reported_fixes(struct reports reports);

/* Such as "active"; "not-loaded" if the process does not know the fix. */
const char *reported_state(const struct report *report, const char *fix);

/* Why the fix is in that state, or "". */
const char *reported_reason(const struct report *report, const char *fix);

/* The sum over all processes. */
unsigned long long times_applied(struct reports reports, const char *fix);

/* What any process finds wrong with its settings, without repeats. Needs hotfix_report=3. */
struct list setting_problems_in(const char *output);

#endif
