/* SPDX-License-Identifier: BSD-3-Clause */
/* What the descriptors of all plugins have in common, and what a plugin's engine does with them. */
#ifndef HOTFIX_FIX_H
#define HOTFIX_FIX_H

#include "common/host/layouts.h"
#include "common/state.h"

/* The first member of a plugin's own descriptor. Either function may be NULL. */
struct hotfix_fix {
    enum hotfix_id id;
    /* Checks the fix's guards and puts it in place, to repair or to observe. Returns NULL, or why
     * it cannot work; it must then have changed nothing. */
    const char *(*arm)(void);
    void (*disarm)(void);
    /* The structures whose fields it reads, besides those that its plugin's engine reads for all
     * fixes: a set of enum hotfix_layout. It stands down if one of them is unknown. */
    unsigned reads;
};

/* Arms the fix if the job wants it, and returns whether it is armed. Only that makes it active.
 * A fix of scope HOTFIX_PEERS whose arm function can fail is armed in the component's open
 * function, before peers learn which fixes this process has. */
bool hotfix_arm(const struct hotfix_fix *fix);

/* Does nothing unless the fix is armed. The reports still show what it was. */
void hotfix_disarm(const struct hotfix_fix *fix);

/* The job does not use what the fix mends. `why` is like "pml/ucx is not in use". This shows in the
 * reports and changes nothing else, so ranks may differ in it. */
void hotfix_not_in_use(enum hotfix_id fix, const char *why);

/* Turns a fix off, and tells the user. For a guard that cannot run in the arm function. Once the
 * record is published, peers rely on the fixes of scope HOTFIX_PEERS, and those stay on. */
void hotfix_stand_down(enum hotfix_id fix, const char *why);

/* The same for a guard that several fixes share, with one message. */
void hotfix_stand_down_all(hotfix_set fixes, const char *why);

/* Turns `fixes` off unless all of `layouts` are known. The job gets one message, however many fixes
 * and plugins this happens to. */
bool hotfix_require_layouts(hotfix_set fixes, unsigned layouts);

/* Whether the fix repairs. For one of scope HOTFIX_PEERS, ask hotfix_fixes_for instead. */
static inline bool hotfix_is_on(enum hotfix_id fix)
{
    return hotfix_in(hotfix->on, fix);
}

/* Whether the fix only detects its case, and leaves the call alone. Never true with hotfix_is_on.
 */
static inline bool hotfix_is_observed(enum hotfix_id fix)
{
    return hotfix_in(hotfix->observed, fix);
}

/* Whether it does either. */
static inline bool hotfix_is_wanted(enum hotfix_id fix)
{
    return hotfix_is_on(fix) || hotfix_is_observed(fix);
}

struct hotfix_condition {
    const char *state; /* one of the words in docs/parameters.md */
    const char *why;   /* it is not active, or "" */
};

struct hotfix_condition hotfix_condition_of(enum hotfix_id fix);

#endif
