/* SPDX-License-Identifier: BSD-3-Clause */
/* What the plugins left behind of the runs so far. It comes from their log, which is written as a
 * job starts and so survives a crash, and which adds nothing to the output that is being judged. */
#ifndef TOOL_EVIDENCE_H
#define TOOL_EVIDENCE_H

#include "common/catalogue.h"
#include "tool/lib/support.h"

struct evidence {
    bool had_fixes;       /* some rank had a fix on */
    bool is_overruled;    /* a fix was on when none should be, or only observed */
    const char *release;  /* of Open MPI, or NULL */
    hotfix_set suspects;  /* the fixes that found a call hit or exposed */
    struct list messages; /* the first few of the plugins' own */
};

/* `log` is the directory of one run, and `errors` the file with its standard error. */
void gather_evidence(struct evidence *evidence, const char *log, const char *errors,
                     bool fixes_wanted);

#endif
