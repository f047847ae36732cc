#include "common/agreement.h"

#include "common/host/runtime.h"
#include "common/message.h"
#include "common/peer_record.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char record_key[] = "ompi-hotfix";

struct peer {
    char *text; /* NULL if it published nothing */
    struct hotfix_peer_record record;
};

static hotfix_set shared_fixes(void)
{
    return hotfix->on & hotfix_fixes_with_scope(HOTFIX_PEERS);
}

static opal_process_name_t job_rank(uint32_t rank)
{
    return (opal_process_name_t){.jobid = hotfix_runtime_self().jobid, .vpid = rank};
}

/* Steps through a list such as "0,1,2". */
static bool next_rank(const char **list, uint32_t *rank)
{
    char *end;
    if (!*list)
        return false;
    *rank = (uint32_t)strtoul(*list, &end, 10);
    bool found = end != *list;
    *list = end + (*end == ',');
    return found;
}

static bool job_is_on_one_node(void)
{
    char *ranks = hotfix_runtime_node_ranks();
    uint32_t rank, count = 0;
    for (const char *rest = ranks; next_rank(&rest, &rank);)
        count++;
    free(ranks);
    return count == hotfix_runtime_job_size();
}

/* A record from this node is at hand, but one from another may take a round trip. */
static bool job_is_large(void)
{
    return (long long)hotfix_runtime_job_size() > hotfix->compare_all_up_to &&
           !job_is_on_one_node();
}

/* The ranks of this node if this process is the lowest of them, or NULL. */
static char *ranks_led(void)
{
    char *ranks = hotfix_runtime_node_ranks();
    uint32_t rank;
    for (const char *rest = ranks; next_rank(&rest, &rank);)
        if (rank < hotfix_runtime_self().vpid) {
            free(ranks);
            return NULL;
        }
    return ranks;
}

void hotfix_agreement_publish(void)
{
    bool large = job_is_large();
    char *ranks = large ? ranks_led() : NULL;
    struct hotfix_peer_record record = {
        .version = HOTFIX_VERSION,
        .fingerprint = hotfix_fingerprint(),
        .shared_fixes = shared_fixes(),
        .reports = hotfix->loaded[HOTFIX_HOOK] && hotfix->report == HOTFIX_REPORT_JOB,
        .next_program = large ? hotfix_runtime_next_program() : 0,
        .node_ranks = ranks ? ranks : "",
    };
    /* If this fails, everybody finds the record missing or stale, this process included. */
    char *text = hotfix_peer_record_format(&record);
    if (text)
        hotfix_runtime_publish(record_key, text, strlen(text));
    free(text);
    free(ranks);
}

static struct peer look_up(opal_process_name_t name)
{
    struct peer peer = {.text = hotfix_runtime_fetch_if_published(name, record_key)};
    if (peer.text && !hotfix_peer_record_parse(peer.text, &peer.record)) {
        free(peer.text);
        peer.text = NULL;
    }
    return peer;
}

/* Notes the first difference found, for the message and the report. */
static bool matches(opal_process_name_t name, const struct peer *peer)
{
    const struct hotfix_peer_record *record = &peer->record;
    bool same_build = peer->text && record->fingerprint == hotfix_fingerprint();
    if (same_build && record->shared_fixes == shared_fixes())
        return true;
    if (hotfix->peer_problem[0])
        return false;

    char difference[160] = "runs without the plugins";
    if (same_build) {
        char ids[96];
        hotfix_format_ids(record->shared_fixes ^ shared_fixes(), ids, sizeof ids);
        snprintf(difference, sizeof difference, "has other fixes on (%s)", ids);
    } else if (peer->text) {
        snprintf(difference, sizeof difference, "has another build (%s, not %s)", record->version,
                 HOTFIX_VERSION);
    }
    char *node = hotfix_runtime_hostname(name);
    snprintf(hotfix->peer_problem, sizeof hotfix->peer_problem, "rank %u%s on node %.48s %s",
             name.vpid, name.jobid == hotfix_runtime_self().jobid ? "" : " of a connected job",
             node ? node : "(unknown)", difference);
    free(node);
    return false;
}

static bool process_agrees(opal_process_name_t name)
{
    struct peer peer = look_up(name);
    bool agrees = matches(name, &peer);
    free(peer.text);
    return agrees;
}

static bool every_rank_agrees(void)
{
    for (uint32_t rank = 0, size = hotfix_runtime_job_size(); rank < size; rank++)
        if (!process_agrees(job_rank(rank)))
            return false;
    return true;
}

/* Each node's lowest rank lists its node, so the next rank not yet listed leads another. */
static bool every_node_agrees(void)
{
    uint32_t size = hotfix_runtime_job_size(), next_program = 0, listed;
    bool *covered = calloc(size, sizeof *covered), agreed = true;
    if (!covered)
        return every_rank_agrees();
    for (uint32_t rank = 0; rank < size && agreed; rank++) {
        if (covered[rank] && rank != next_program)
            continue;
        struct peer peer = look_up(job_rank(rank));
        agreed = matches(job_rank(rank), &peer);
        if (rank == next_program)
            next_program = peer.record.next_program;
        for (const char *rest = peer.record.node_ranks; agreed && next_rank(&rest, &listed);)
            if (listed < size)
                covered[listed] = true;
        free(peer.text);
    }
    free(covered);
    return agreed;
}

/* Other nodes trust a node's lowest rank to speak for it, and there is no way to tell them that
 * it did not. Stopping the job is better than the hang or the wrong data that would follow. */
static void vouch_for_node(void)
{
    char *ranks = ranks_led();
    uint32_t rank;
    for (const char *rest = ranks; next_rank(&rest, &rank);)
        if (!process_agrees(job_rank(rank))) {
            hotfix_say("%s, unlike the first rank there. Start all ranks of a node alike, or set "
                       "hotfix_compare_all_up_to to the job's size. Stopping the job.",
                       hotfix->peer_problem);
            hotfix_runtime_abort();
        }
    free(ranks);
}

static bool uses_shared_fixes(opal_process_name_t name)
{
    struct peer peer = look_up(name);
    /* Another build's set cannot be read; it counts, so that one of the two stays quiet. */
    bool uses =
        peer.text && (peer.record.shared_fixes || peer.record.fingerprint != hotfix_fingerprint());
    free(peer.text);
    return uses;
}

static void announce(const char *where)
{
    hotfix_say("%s, so the fixes that every peer must have stand down %s. Local fixes stay on.",
               hotfix->peer_problem, where);
}

static bool job_agrees(void)
{
    if (hotfix->job_verdict != HOTFIX_UNDECIDED)
        return hotfix->job_verdict == HOTFIX_AGREED;

    bool agreed = job_is_large() ? every_node_agrees() : every_rank_agrees();
    hotfix->job_verdict = agreed ? HOTFIX_AGREED : HOTFIX_DISAGREED;
    if (agreed && job_is_large())
        vouch_for_node();
    if (agreed)
        return true;

    /* The lowest rank that is affected speaks. Most find a lower one next door. */
    uint32_t rank = hotfix_runtime_self().vpid;
    while (rank > 0 && !uses_shared_fixes(job_rank(rank - 1)))
        rank--;
    if (rank == 0)
        announce("in this job");
    return false;
}

static int compare_names(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(opal_process_name_t));
}

static bool remembered_process_agrees(opal_process_name_t name)
{
    if (tfind(&name, &hotfix->agreeing_processes, compare_names))
        return true;
    if (!process_agrees(name))
        return false;
    opal_process_name_t *copy = malloc(sizeof *copy);
    if (copy) {
        *copy = name;
        if (!tsearch(copy, &hotfix->agreeing_processes, compare_names))
            free(copy);
    }
    return true;
}

static bool group_agrees(ompi_group_t *group)
{
    for (int rank = 0; rank < group->grp_proc_count; rank++)
        if (!remembered_process_agrees(hotfix_group_member(group, rank)))
            return false;
    return true;
}

static bool group_is_in_job(ompi_group_t *group)
{
    opal_jobid_t job = hotfix_runtime_self().jobid;
    for (int rank = 0; rank < group->grp_proc_count; rank++)
        if (hotfix_group_member(group, rank).jobid != job)
            return false;
    return true;
}

/* One job's verdict rests on ranks that the other job may not see, so here each member counts. */
static bool joined_jobs_agree(ompi_communicator_t *comm)
{
    ompi_group_t *local = hotfix_comm_local_group(comm), *remote = hotfix_comm_remote_group(comm);
    bool known = hotfix->peer_problem[0];
    if (group_agrees(local) && group_agrees(remote))
        return true;
    if (known)
        return false;
    int rank = local->grp_my_rank;
    while (rank > 0 && !uses_shared_fixes(hotfix_group_member(local, rank - 1)))
        rank--;
    if (rank == 0)
        announce("between these jobs");
    return false;
}

bool hotfix_agreed_on(ompi_communicator_t *comm)
{
    ompi_group_t *local = hotfix_comm_local_group(comm), *remote = hotfix_comm_remote_group(comm);
    bool one_job = group_is_in_job(local) && (remote == local || group_is_in_job(remote));
    pthread_mutex_lock(&hotfix->agreement_lock);
    bool agreed = one_job ? job_agrees() : joined_jobs_agree(comm);
    pthread_mutex_unlock(&hotfix->agreement_lock);
    return agreed;
}

bool hotfix_all_ranks_report(bool *lowest)
{
    bool all = true;
    *lowest = true;
    for (uint32_t rank = 0, size = hotfix_runtime_job_size(); rank < size; rank++) {
        struct peer peer = look_up(job_rank(rank));
        all = all && peer.record.reports;
        *lowest = *lowest && !(peer.record.reports && rank < hotfix_runtime_self().vpid);
        free(peer.text);
    }
    return all;
}

void hotfix_agreement_forget(struct hotfix_state *state)
{
    tdestroy(state->agreeing_processes, free);
    state->agreeing_processes = NULL;
}
