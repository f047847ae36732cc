/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/agreement.h"

#include "common/host/runtime.h"
#include "common/message.h"
#include "common/roll_call.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* One record is enough, unless ranks could not read their branches' records. */
    MOST_RECORDS = 256,
    /* How far a rank looks for a lower one that will tell the user. */
    NEARBY = 4
};

static void describe(const struct hotfix_peer_record *record, char *text, size_t size)
{
    char ids[HOTFIX_IDS_SIZE];
    hotfix_format_ids(hotfix_difference(record->shared_fixes, hotfix_shared_fixes()), ids);
    if (!record->version[0])
        snprintf(text, size, "runs without the plugins");
    else if (record->fingerprint != hotfix_fingerprint())
        snprintf(text, size, "has another build (%s %016" PRIx64 ", not %s %016" PRIx64 ")",
                 record->version, record->fingerprint, HOTFIX_VERSION, hotfix_fingerprint());
    else if (ids[0])
        snprintf(text, size, "has other fixes on (%s)", ids);
    else
        snprintf(text, size, "has another release of Open MPI, or other settings for its fixes");
}

/* How many ranks, from `process` on, are known to answer yes. Notes the first difference found, for
 * the message and the report. */
static uint32_t confirm(opal_process_name_t process, enum hotfix_question question)
{
    struct hotfix_peer_record record = hotfix_record_of(process);
    uint32_t confirmed = hotfix_ranks_confirmed(&record, question);
    if (confirmed || question != HOTFIX_SAME_FIXES || hotfix->peer_problem[0])
        return confirmed;
    char difference[HOTFIX_IDS_SIZE + 128], *node = hotfix_runtime_hostname(process);
    describe(&record, difference, sizeof difference);
    snprintf(hotfix->peer_problem, sizeof hotfix->peer_problem, "rank %u%s on node %.48s %s",
             process.vpid,
             process.jobid == hotfix_runtime_self().jobid ? "" : " of a connected job",
             node ? node : "(unknown)", difference);
    free(node);
    return 0;
}

static bool whole_job_confirms(enum hotfix_question question)
{
    uint32_t rank = 0, size = hotfix_runtime_job_size();
    for (int records = 0; rank < size && records < MOST_RECORDS; records++) {
        uint32_t confirmed = confirm(hotfix_job_rank(rank), question);
        if (!confirmed)
            return false;
        rank += confirmed;
    }
    return rank >= size;
}

static bool would_speak(ompi_group_t *group, uint32_t rank, enum hotfix_question question)
{
    struct hotfix_peer_record record =
        hotfix_record_of(group ? hotfix_group_member(group, (int)rank) : hotfix_job_rank(rank));
    if (question == HOTFIX_SUMS)
        return record.vouches[HOTFIX_SUMS] != 0;
    /* Another build's set cannot be read; it counts, so that one of the two stays quiet. */
    return !hotfix_is_empty(record.shared_fixes) ||
           (record.version[0] && record.fingerprint != hotfix_fingerprint());
}

/* The lowest rank of `group`, or of the job, that is affected speaks. So may a later one, if the
 * first few and the few before it cannot. */
static bool is_speaker(ompi_group_t *group, enum hotfix_question question)
{
    uint32_t rank = group ? (uint32_t)group->grp_my_rank : hotfix_runtime_self().vpid;
    for (uint32_t i = 0; i < NEARBY && i < rank; i++)
        if (would_speak(group, i, question) || would_speak(group, rank - 1 - i, question))
            return false;
    return true;
}

static void announce(ompi_group_t *group, const char *where)
{
    if (is_speaker(group, HOTFIX_SAME_FIXES))
        hotfix_say("%s, so the fixes that every peer must have stand down %s. Local fixes stay on.",
                   hotfix->peer_problem, where);
}

static bool job_agrees(void)
{
    if (hotfix->job_verdict != HOTFIX_UNDECIDED)
        return hotfix->job_verdict == HOTFIX_AGREED;
    bool agreed = whole_job_confirms(HOTFIX_SAME_FIXES);
    hotfix->job_verdict = agreed ? HOTFIX_AGREED : HOTFIX_DISAGREED;
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_SET_UP, "the ranks of this job %s",
                   agreed ? "have the same fixes" : "differ");
    if (agreed)
        return true;
    if (!hotfix->peer_problem[0])
        snprintf(hotfix->peer_problem, sizeof hotfix->peer_problem,
                 "more than %d ranks can compare their fixes only on PMIx and without "
                 "pmix_base_async_modex",
                 MOST_RECORDS);
    announce(NULL, "in this job");
    return false;
}

/* Consecutive ranks of one job that agree with this process, or one that does not. */
struct range {
    opal_jobid_t job;
    uint32_t first, end;
    bool agrees;
};

/* Ranges that overlap are equal, so the tree holds none that do. */
static int compare_ranges(const void *left, const void *right)
{
    const struct range *a = left, *b = right;
    if (a->job != b->job)
        return a->job < b->job ? -1 : 1;
    return (a->first >= b->end) - (a->end <= b->first);
}

static struct range range_around(opal_process_name_t process)
{
    struct hotfix_map *ranges = &hotfix->known_ranges;
    if (!ranges->root)
        *ranges = (struct hotfix_map)HOTFIX_MAP(struct range, compare_ranges);
    struct range alone = {process.jobid, process.vpid, process.vpid + 1, false};
    const struct range *known = hotfix_map_find(ranges, &alone);
    if (known)
        return *known;
    uint32_t confirmed = confirm(process, HOTFIX_SAME_FIXES);
    struct range range = {alone.job, alone.first, alone.first + confirmed, true};
    alone.agrees = confirmed != 0;
    if (!confirmed || hotfix_map_find(ranges, &range))
        range = alone;
    (void)hotfix_map_add(ranges, &range);
    return range;
}

static bool group_agrees(ompi_group_t *group)
{
    struct range range = {0};
    for (int rank = 0; rank < group->grp_proc_count; rank++) {
        opal_process_name_t member = hotfix_group_member(group, rank);
        if (member.jobid != range.job || member.vpid < range.first || member.vpid >= range.end)
            range = range_around(member);
        if (!range.agrees)
            return false;
    }
    return true;
}

/* Only members are asked, since any other rank of a job may be gone. */
static bool joined_jobs_agree(ompi_group_t *local, ompi_group_t *remote)
{
    bool known = hotfix->peer_problem[0];
    if (group_agrees(local) && (remote == local || group_agrees(remote)))
        return true;
    if (!known)
        announce(local, "between these jobs");
    return false;
}

static bool group_is_in_job(ompi_group_t *group)
{
    if (OMPI_GROUP_IS_INTRINSIC(group)) /* MPI_COMM_WORLD's, which its duplicates share */
        return true;
    opal_jobid_t job = hotfix_runtime_self().jobid;
    for (int rank = 0; rank < group->grp_proc_count; rank++)
        if (hotfix_group_member(group, rank).jobid != job)
            return false;
    return true;
}

bool hotfix_agreed_in_job(void)
{
    pthread_mutex_lock(&hotfix->agreement_lock);
    bool agreed = job_agrees();
    pthread_mutex_unlock(&hotfix->agreement_lock);
    return agreed;
}

bool hotfix_agreed_on(ompi_communicator_t *comm)
{
    ompi_group_t *local = hotfix_comm_local_group(comm), *remote = hotfix_comm_remote_group(comm);
    bool one_job = group_is_in_job(local) && (remote == local || group_is_in_job(remote));
    if (one_job && hotfix->job_verdict != HOTFIX_UNDECIDED)
        return hotfix->job_verdict == HOTFIX_AGREED;
    pthread_mutex_lock(&hotfix->agreement_lock);
    bool agreed = one_job ? job_agrees() : joined_jobs_agree(local, remote);
    pthread_mutex_unlock(&hotfix->agreement_lock);
    return agreed;
}

bool hotfix_all_ranks_report(bool *speaks)
{
    *speaks = is_speaker(NULL, HOTFIX_SUMS);
    return whole_job_confirms(HOTFIX_SUMS);
}
