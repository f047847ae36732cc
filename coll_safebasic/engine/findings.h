/* SPDX-License-Identifier: BSD-3-Clause */
/* Reporting what the rules found in a call. */
#ifndef SAFEBASIC_FINDINGS_H
#define SAFEBASIC_FINDINGS_H

#include "coll_safebasic/lib/call.h"

struct findings {
    hotfix_set hit, exposed;
};

/* Each fix counts once, with the graver of its findings. */
void safebasic_report(const struct call *call, struct findings findings);

#endif
