/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/report.h"

#include "common/agreement.h"
#include "common/fix.h"
#include "common/roll_call.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pid_t reporting_process;

/* Only numbers, so that one reduction sums it. */
struct tally {
    unsigned long long applied[HOTFIX_COUNT];
    unsigned long long findings[HOTFIX_COUNT][HOTFIX_FINDING_COUNT];
};

static struct tally own_tally(void)
{
    struct tally tally;
    memcpy(tally.applied, hotfix->counters, sizeof tally.applied);
    memcpy(tally.findings, hotfix->findings, sizeof tally.findings);
    return tally;
}

/* Why the first fix that stood down did, or "". */
static const char *problem(void)
{
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (hotfix->host_problem[0] || hotfix_in(hotfix->stood_down, fix))
            return hotfix_condition_of(fix).why;
    return hotfix->peer_problem;
}

/* The format is in docs/parameters.md; `ompi-hotfix status` and the tests read it. */
static void write_process(FILE *out)
{
    fprintf(out,
            "process rank=%d node=%s version=%s ompi=%d.%d.%d plugins=", hotfix_launched_rank(),
            hotfix_hostname(), HOTFIX_VERSION, hotfix->release.major, hotfix->release.minor,
            hotfix->release.patch);
    const char *separator = "";
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++)
        if (hotfix->loaded[plugin]) {
            fprintf(out, "%s%s", separator, hotfix_plugin_names[plugin].framework);
            separator = ",";
        }
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        fprintf(out, " %s=%s:%llu", hotfix_catalogue[fix].id, hotfix_condition_of(fix).state,
                hotfix->counters[fix]);
    fprintf(out, " problem=%s", problem());
}

static int count_in_state(const char *state)
{
    int count = 0;
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        count += strcmp(hotfix_condition_of(fix).state, state) == 0;
    return count;
}

static void write_findings(FILE *out, const struct tally *tally, enum hotfix_finding finding,
                           const char *label)
{
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        bool repaired = strcmp(hotfix_condition_of(fix).state, "active") == 0;
        if (tally->findings[fix][finding])
            fprintf(out, "\n  %-8s %-28s %llu (%s; %s)", label, hotfix_catalogue[fix].id,
                    tally->findings[fix][finding],
                    hotfix_consequence_name(hotfix_catalogue[fix].consequences[0]),
                    repaired ? "repaired" : "not repaired");
    }
}

static void write_summary(FILE *out, const struct tally *tally, int ranks)
{
    fprintf(out, "%s on Open MPI %d.%d.%d, fixes active: %d; ", HOTFIX_VERSION,
            hotfix->release.major, hotfix->release.minor, hotfix->release.patch,
            count_in_state("active"));
    if (ranks)
        fprintf(out, "times applied in all %d ranks:", ranks);
    else
        fprintf(out, "times applied in rank %d alone:", hotfix_launched_rank());
    bool any = false;
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (tally->applied[fix]) {
            fprintf(out, "\n  %-28s %llu", hotfix_catalogue[fix].id, tally->applied[fix]);
            any = true;
        }
    if (!any)
        fputs(" none", out);
    if (count_in_state("observing"))
        fprintf(out, "\n  fixes that only observe: %d", count_in_state("observing"));
    write_findings(out, tally, HOTFIX_HIT, "hit:");
    write_findings(out, tally, HOTFIX_EXPOSED, "exposed:");
    if (problem()[0])
        fprintf(out, "\n  stood down: %s", problem());
}

/* `ranks` is how many the tally covers, or 0 for this one alone. */
static void print_report(struct tally tally, int ranks)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return;
    if (hotfix->report == HOTFIX_REPORT_JOB)
        write_summary(out, &tally, ranks);
    else
        write_process(out);
    if (fclose(out) == 0)
        hotfix_say("%s", text);
    free(text);
}

static void print_fixes(void)
{
    hotfix_say("build rank=%d version=%s fingerprint=%016" PRIx64 " node=%s mode=%s log=%s",
               hotfix_launched_rank(), HOTFIX_VERSION, hotfix_fingerprint(), hotfix_hostname(),
               hotfix->observes ? "observe" : "repair", hotfix->log_setting);
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        struct hotfix_condition condition = hotfix_condition_of(fix);
        hotfix_say("fix rank=%d id=%s state=%s applied=%llu hit=%llu exposed=%llu why=%s",
                   hotfix_launched_rank(), hotfix_catalogue[fix].id, condition.state,
                   hotfix->counters[fix], hotfix->findings[fix][HOTFIX_HIT],
                   hotfix->findings[fix][HOTFIX_EXPOSED], condition.why);
    }
}

/* Also stands in for the summary where there is no MPI_Finalize, or the counters are not summed. */
static void report_at_exit(void)
{
    if (getpid() != reporting_process || !hotfix->switches_read || hotfix->reported)
        return;
    if (hotfix->report >= HOTFIX_REPORT_FIXES)
        print_fixes();
    if (hotfix->report >= HOTFIX_REPORT_PROCESSES ||
        (hotfix->report == HOTFIX_REPORT_JOB && hotfix_launched_rank() == 0))
        print_report(own_tally(), 0);
    hotfix->reported = true;
}

static int summarise_job(MPI_Comm self, int key, void *value, void *extra)
{
    (void)self, (void)key, (void)value, (void)extra;
    struct tally own = own_tally(), totals;
    bool speaks;
    int ranks;
    hotfix->reported = true;
    bool summed = hotfix_all_ranks_report(&speaks) &&
                  PMPI_Comm_size(MPI_COMM_WORLD, &ranks) == MPI_SUCCESS &&
                  PMPI_Reduce(&own, &totals, sizeof own / sizeof(unsigned long long),
                              MPI_UNSIGNED_LONG_LONG, MPI_SUM, 0, MPI_COMM_WORLD) == MPI_SUCCESS;
    if (speaks)
        print_report(summed ? totals : own, summed ? ranks : 0);
    return MPI_SUCCESS;
}

void hotfix_report_at_finalize(void)
{
    /* MPI_Finalize deletes MPI_COMM_SELF's attributes last to first, so the program's own
     * callbacks, which may communicate, have run before ours. */
    int key;
    if (!hotfix_report_is_summed() ||
        PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, summarise_job, &key, NULL) != MPI_SUCCESS)
        return;
    PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    PMPI_Comm_free_keyval(&key);
}

void hotfix_report_register(void)
{
    if (!reporting_process)
        atexit(report_at_exit);
    reporting_process = getpid();
    if (hotfix->host_problem[0])
        return;
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        mca_base_pvar_register("ompi", "hotfix", NULL, hotfix_catalogue[fix].id,
                               hotfix_catalogue[fix].symptom, OPAL_INFO_LVL_4,
                               MCA_BASE_PVAR_CLASS_COUNTER, MCA_BASE_VAR_TYPE_UNSIGNED_LONG_LONG,
                               NULL, MCA_BASE_VAR_BIND_NO_OBJECT,
                               MCA_BASE_PVAR_FLAG_READONLY | MCA_BASE_PVAR_FLAG_CONTINUOUS, NULL,
                               NULL, NULL, &hotfix->counters[fix]);
}
