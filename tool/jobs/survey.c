/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/jobs/survey.h"

#include "tool/lib/files.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_JOB = 2,
    SECONDS_ALLOWED = 90
};

static const char *failure_of(const struct job *job, const struct job_result *result, size_t seen,
                              int ranks)
{
    const char *what = NULL;
    if (interrupted())
        return "interrupted";
    if (result->status == JOB_TIMED_OUT)
        what = text_of("did not end in %d seconds", SECONDS_ALLOWED);
    else if (result->status != 0)
        what = text_of("failed with status %d", result->status);
    else if (seen != (size_t)ranks)
        what = text_of("did not form one MPI job of %d ranks", ranks);
    return what ? text_of("a test job %s: %s%s", what, joined(job->command, " "),
                          last_lines(result->output))
                : NULL;
}

/* A launcher may put a label before each line. */
static const char *probe_lines(const char *output)
{
    struct list lines = split(output, "\r\n"), found = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *start = strstr(lines.items[i], "PROBE ");
        if (start && !strstr(start, "ompi-hotfix: "))
            append(&found, after_prefix(start, "PROBE "));
    }
    return joined(found, "\n");
}

/* Each of `processes` is "RANK NODE". */
static struct list nodes_without_report(struct list processes, struct reports reports)
{
    struct list reporters = {0}, nodes = {0};
    for (size_t i = 0; i < reports.count; i++)
        append(&reporters, text_of("%s %s", report_field(&reports.items[i], "rank"),
                                   report_field(&reports.items[i], "node")));
    for (size_t i = 0; i < processes.count; i++) {
        const char *node = strchr(processes.items[i], ' ');
        if (node && !contains(reporters, processes.items[i]) && !contains(nodes, node + 1))
            append(&nodes, node + 1);
    }
    return nodes;
}

static struct survey survey_at_level(const struct launch *launch, int ranks,
                                     struct list environment, int level)
{
    struct job job = job_for(launch, text_of("%d", ranks), "probe", NULL);
    append_all(&job.environment, environment);
    append(&job.environment, text_of("OMPI_MCA_hotfix_report=%d", level));
    job.limit = SECONDS_ALLOWED;
    struct job_result result = run_job(&job);

    const char *lines = probe_lines(result.output), *searched = line_after(lines, "searched=");
    struct list processes = lines_after(lines, "rank="), plugins = lines_after(lines, "plugin=");
    struct survey survey = {
        .failure = failure_of(&job, &result, processes.count, ranks),
        .reports = reports_in(result.output),
        .setting_problems = setting_problems_in(result.output),
        .modules = lines_after(lines, "module="),
        .searched = searched ? searched : "",
        .inherited = line_after(lines, "inherited="),
        .libpmix = line_after(lines, "libpmix="),
    };
    survey.bare_nodes = nodes_without_report(processes, survey.reports);
    for (size_t i = 0; i < plugins.count; i++)
        if (!contains(survey.directories, parent_of(plugins.items[i])))
            append(&survey.directories, parent_of(plugins.items[i]));
    return survey;
}

struct survey run_survey(const struct launch *launch, int ranks, struct list environment)
{
    ranks = ranks ? ranks : SMALLEST_JOB;
    struct survey survey = survey_at_level(launch, ranks, environment, 3);
    if (survey.failure || !survey.directories.count || !survey.bare_nodes.count)
        return survey;
    /* The first release's plugins, which an upgrade finds installed, print nothing at level 3. */
    struct survey again = survey_at_level(launch, ranks, environment, 2);
    return again.reports.count > survey.reports.count ? again : survey;
}

static bool has_working_fix(const struct report *report)
{
    for (size_t i = 0; i < report->fields.count; i++)
        if (strstr(report->fields.items[i], "=active:") ||
            strstr(report->fields.items[i], "=observing:"))
            return true;
    return false;
}

const char *survey_problem(const struct survey *survey)
{
    if (survey->failure)
        return survey->failure;
    if (!survey->directories.count)
        return text_of("the job loaded no plugin; it searched %s", survey->searched);
    if (!survey->reports.count)
        return "the plugins were loaded but gave no report; does the site force hotfix_report?";
    if (survey->bare_nodes.count)
        return text_of("no plugin was loaded on %s", joined(survey->bare_nodes, ", "));
    for (size_t i = 0; i < survey->reports.count; i++) {
        const struct report *report = &survey->reports.items[i];
        if (report->problem[0] && !has_working_fix(report))
            return text_of("the plugins stand down on %s: %s", report_field(report, "node"),
                           report->problem);
    }
    return NULL;
}

const char *survey_shortfall(const struct survey *survey)
{
    for (size_t i = 0; i < survey->reports.count; i++) {
        const struct report *report = &survey->reports.items[i];
        if (report->problem[0])
            return text_of("some fixes stand down on %s: %s", report_field(report, "node"),
                           report->problem);
    }
    return NULL;
}

struct list survey_values(const struct survey *survey, const char *key, const char *otherwise)
{
    struct list values = {0};
    for (size_t i = 0; i < survey->reports.count; i++) {
        const char *value = report_field(&survey->reports.items[i], key);
        value = value[0] ? value : otherwise;
        if (!contains(values, value))
            append(&values, value);
    }
    return values;
}
