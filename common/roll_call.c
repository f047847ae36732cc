/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/roll_call.h"

#include "common/host/exchange.h"
#include "common/host/runtime.h"
#include "common/state.h"

#include <stdlib.h>
#include <string.h>

static const char record_key[] = "ompi-hotfix";

hotfix_set hotfix_shared_fixes(void)
{
    return hotfix_intersection(hotfix->on, hotfix->peer_fixes);
}

opal_process_name_t hotfix_job_rank(uint32_t rank)
{
    return (opal_process_name_t){.jobid = hotfix_runtime_self().jobid, .vpid = rank};
}

/* A reduction would wait for a lost rank, or end the job with an error. */
bool hotfix_report_is_summed(void)
{
    return hotfix->report == HOTFIX_REPORT_JOB && hotfix->loaded[HOTFIX_HOOK] &&
           !hotfix_runtime_may_lose_ranks();
}

static struct hotfix_peer_record take_record(struct hotfix_value value)
{
    struct hotfix_peer_record record = hotfix_peer_record_parse(value.bytes, value.size);
    free(value.bytes);
    return record;
}

struct hotfix_peer_record hotfix_record_of(opal_process_name_t process)
{
    return take_record(hotfix_look_up(process, record_key));
}

uint32_t hotfix_ranks_confirmed(const struct hotfix_peer_record *record,
                                enum hotfix_question question)
{
    bool alike = hotfix_is_empty(hotfix_difference(record->shared_fixes, hotfix_shared_fixes())) &&
                 record->settings == hotfix->settings;
    return alike || question != HOTFIX_SAME_FIXES ? record->vouches[question] : 0;
}

static void vouch_for_branches(struct hotfix_peer_record *own)
{
    uint32_t rank = hotfix_runtime_self().vpid, size = hotfix_runtime_job_size();
    uint32_t length = hotfix_run_length(rank, size);
    for (uint32_t offset = 1; offset < length; offset += hotfix_run_length(rank + offset, size)) {
        /* After a gap, nothing more can be vouched for. */
        if (own->vouches[HOTFIX_SAME_FIXES] != offset && own->vouches[HOTFIX_SUMS] != offset)
            return;
        bool local = hotfix_runtime_is_on_this_node(rank + offset);
        struct hotfix_peer_record branch =
            take_record(hotfix_look_up_early(hotfix_job_rank(rank + offset), local, record_key));
        for (enum hotfix_question question = 0; question < HOTFIX_QUESTION_COUNT; question++)
            if (own->vouches[question] == offset)
                own->vouches[question] += hotfix_ranks_confirmed(&branch, question);
    }
}

/* If this fails, everybody finds the record missing, this process included. */
static void publish(void)
{
    if (hotfix->before_record)
        hotfix->before_record();
    struct hotfix_peer_record own = {
        .version = HOTFIX_VERSION,
        .fingerprint = hotfix_fingerprint(),
        .shared_fixes = hotfix_shared_fixes(),
        .settings = hotfix->settings,
        .vouches = {[HOTFIX_SAME_FIXES] = 1, [HOTFIX_SUMS] = hotfix_report_is_summed()},
    };
    hotfix->roll_call_pending = false;
    hotfix->record_published = true;
    /* Ranks like this one would have no question to ask. */
    if (!hotfix_is_empty(own.shared_fixes) || own.vouches[HOTFIX_SUMS])
        vouch_for_branches(&own);
    char text[HOTFIX_RECORD_SIZE];
    hotfix_peer_record_format(&own, text);
    hotfix_runtime_publish(record_key, text, strlen(text));
}

void hotfix_roll_call_arrange(void)
{
    if (!hotfix->roll_call_pending)
        hotfix->roll_call_pending = hotfix_before_exchange(publish);
}
