/* SPDX-License-Identifier: BSD-3-Clause */
/* The plugin's only counting. The engine calls it for a rule's `detect`, and a fix for what it
 * learns while stock works. */
#ifndef IO_SAFEFILE_FINDINGS_H
#define IO_SAFEFILE_FINDINGS_H

#include "io_safefile/lib/file.h"

static inline bool repairs(const struct file *file, enum hotfix_id fix)
{
    return hotfix_in(file->repairs, fix);
}

/* Reports a finding. Returns whether there is something for the fix to repair, and counts that. */
bool found(struct file *file, enum hotfix_id fix, enum hotfix_finding finding,
           const struct call *call);

#endif
