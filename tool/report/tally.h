/* SPDX-License-Identifier: BSD-3-Clause */
/* Counts jobs by fix, user and program. A job counts once, however many lines it has left, and one
 * that a defect hit does not also count as exposed to it. */
#ifndef TOOL_TALLY_H
#define TOOL_TALLY_H

#include "common/catalogue.h"
#include "common/lib/map.h"
#include "tool/lib/support.h"
#include "tool/report/record.h"

enum level {
    LEVEL_HIT,
    LEVEL_EXPOSED,
    LEVEL_NONE
};

struct totals {
    size_t jobs, unrepaired_jobs;
    time_t first, last;
    size_t latest_job, latest_unrepaired_job; /* the serial numbers of those last counted */
};

struct logged_fix {
    const char *id;
    const char *symptom; /* NULL if this release does not know the fix */
    enum hotfix_consequence consequence;
    struct totals totals[LEVEL_NONE];
};

struct row {
    struct logged_fix *fix;
    enum level level;
    const char *user, *program;
    struct totals totals;
    struct list scheduler_jobs; /* the highest id first */
    struct log_record latest;
};

struct tally {
    struct totals all, by_level[LEVEL_NONE];
    struct row **rows; /* hits first, then by consequence, with those of a fix together */
    size_t row_count;

    struct hotfix_map fix_map, row_map;
    struct sighting *sightings;
    size_t sighting_count;
};

struct tally new_tally(void);

/* `user` must last. Unless `with_event`, only the record's job counts. */
void add_to_tally(struct tally *tally, const struct log_record *record, const char *user,
                  bool with_event);

/* Fills in the totals, and sorts the rows. */
void finish_tally(struct tally *tally);

#endif
