/* SPDX-License-Identifier: BSD-3-Clause */
/* The record that a process publishes about itself and the ranks that follow it. It is text, and
 * its first two words keep their meaning in every version. */
#ifndef HOTFIX_PEER_RECORD_H
#define HOTFIX_PEER_RECORD_H

#include "common/catalogue.h"

/* What must hold on all ranks, or be acted on by none. */
enum hotfix_question {
    HOTFIX_SAME_FIXES, /* it has this build, shared_fixes and settings */
    HOTFIX_SUMS,       /* it has this build, and takes part in the job's summary */
    HOTFIX_QUESTION_COUNT
};

enum {
    HOTFIX_RECORD_SIZE = 96 + 17 * HOTFIX_SET_WORDS,
    HOTFIX_BRANCHES = 4
};

struct hotfix_peer_record {
    char version[32]; /* "" if the process published nothing */
    uint64_t fingerprint;
    hotfix_set shared_fixes; /* those of scope HOTFIX_PEERS that are on */
    uint64_t settings;       /* see hotfix_require_same */
    /* For how many ranks in a row, starting with its own, the process knows the answer is yes. */
    uint32_t vouches[HOTFIX_QUESTION_COUNT];
};

void hotfix_peer_record_format(const struct hotfix_peer_record *record,
                               char text[HOTFIX_RECORD_SIZE]);

/* Of another build's record only the version and the fingerprint are read. */
struct hotfix_peer_record hotfix_peer_record_parse(const char *bytes, size_t size);

/* The ranks form a tree in which each heads a run of consecutive ranks, and rank 0 the whole job.
 * The rest of a run is cut into HOTFIX_BRANCHES runs. This is the length of the one at `rank`. */
uint32_t hotfix_run_length(uint32_t rank, uint32_t job_size);

#endif
