/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi-hotfix check: chooses the cases, and runs a few at a time in worker processes. */
#include "tool/check/findings.h"
#include "tool/commands.h"
#include "tool/jobs/survey.h"
#include "tool/site/search_path.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct command_option all_option = {"all", NULL,
                                                 "run every case, and not only the quick ones"};
static const struct command_option jobs_option = {"jobs", "N", "how many cases run at a time"};
static const struct command_option dir_option = {
    "dir", "DIR", "where the cases of MPI-IO make their files, if not in $TMPDIR"};

enum {
    QUICK_SECONDS = 108, /* leaves time to stop the last jobs within two minutes */
    MOST_WORKERS = 4
};

static void require_ids(struct list names)
{
    for (size_t i = 0; i < names.count; i++)
        if (!defect_named(names.items[i]))
            fail(EXIT_USAGE, "there is no fix \"%s\"; see \"ompi-hotfix list\"", names.items[i]);
}

static bool is_quick(const struct options *options)
{
    return !has_option(options, &all_option) && !options->operands.count;
}

/* A defect with no quick case gets its first one. If that is slow, the user must name it. */
static bool stands_in_for_quick(struct cases all, size_t index, bool is_named)
{
    if (!all.items[index].defect || (!is_named && time_limit(&all.items[index]) > QUICK_SECONDS))
        return false;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].defect == all.items[index].defect &&
            (i < index || directive(&all.items[i], "@quick")))
            return false;
    return true;
}

static void choose_cases(struct findings *findings, const struct options *options,
                         const char *directory)
{
    struct cases all = read_cases(directory, findings->release);
    struct cases later = {resized(NULL, all.count, sizeof *all.items), 0};
    findings->cases.items = resized(NULL, all.count, sizeof *all.items);
    for (size_t i = 0; i < all.count; i++) {
        if (!is_asked(findings, all.items[i].defect))
            continue;
        if (has_option(options, &all_option) || directive(&all.items[i], "@quick"))
            findings->cases.items[findings->cases.count++] = all.items[i];
        else if (stands_in_for_quick(all, i, findings->named.count > 0))
            later.items[later.count++] = all.items[i];
        else
            findings->left_for_all++;
    }
    /* These come last, so that they are the ones to miss the deadline. */
    for (size_t i = 0; i < later.count; i++)
        findings->cases.items[findings->cases.count++] = later.items[i];
    findings->trials = mmap(NULL, (findings->cases.count + 1) * sizeof *findings->trials,
                            PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (findings->trials == MAP_FAILED)
        fail(EXIT_FAILURE, "out of memory");
}

/* `states` is separated by spaces. */
static hotfix_set fixes_in_states(const struct survey *survey, const char *states)
{
    struct list wanted = split(states, " ");
    hotfix_set fixes = {0};
    for (size_t i = 0; i < survey->reports.count; i++)
        for (int fix = 0; fix < HOTFIX_COUNT; fix++)
            if (contains(wanted,
                         reported_state(&survey->reports.items[i], hotfix_catalogue[fix].id)))
                hotfix_add(&fixes, fix);
    return fixes;
}

static _Noreturn void cannot_check(const char *side, const char *problem)
{
    end_if_interrupted();
    fail(EXIT_FAILURE, "cannot check %s the fixes: %s", side, problem);
}

static struct survey survey_with_fixes(const struct trial_conditions *conditions)
{
    struct survey survey = run_survey(&conditions->launch, 0, conditions->with);
    if (survey_problem(&survey))
        cannot_check("with", survey_problem(&survey));
    return survey;
}

/* A site that observes wants to know what repairing would do, so the jobs repair if they may. */
static void find_idle_fixes(struct trial_conditions *conditions, struct findings *findings)
{
    static const char observing[] = "observing cannot-observe", off[] = "off not-loaded";
    struct survey survey = survey_with_fixes(conditions);
    findings->observing = fixes_in_states(&survey, observing);
    conditions->idle_at_site = hotfix_union(findings->observing, fixes_in_states(&survey, off));
    append_all(&conditions->with,
               split("OMPI_MCA_hotfix_mode=repair OMPI_MCA_hotfix_observe=", " "));
    if (!hotfix_is_empty(findings->observing))
        survey = survey_with_fixes(conditions);
    if (survey_shortfall(&survey))
        fprintf(stderr, "Note: %s.\n", survey_shortfall(&survey));
    conditions->off_in_jobs =
        hotfix_union(fixes_in_states(&survey, observing), fixes_in_states(&survey, off));
}

/* One side has this build's plugins, ahead of any installed copy. The other has the search path
 * of a plain job, with whatever is installed switched off. */
static void prepare_sides(struct trial_conditions *conditions, const struct ompi *ompi)
{
    if (!ompi->search_path_forced) {
        conditions->with = without_search_path();
        append(&conditions->with,
               text_of(SEARCH_PATH_VARIABLE "=%s",
                       search_path_with_plugins(ompi, current_search_path(ompi), true)));
    }
    /* A fix that a parameter file enables by name would outrank "all". */
    conditions->without = split("OMPI_MCA_hotfix_enable=all OMPI_MCA_hotfix_disable=all", " ");

    struct survey without = run_survey(&conditions->launch, 0, conditions->without);
    if (without.failure)
        cannot_check("without", without.failure);
    if (!hotfix_is_empty(fixes_in_states(&without, "active")))
        cannot_check("without",
                     "they stay on; does the site force hotfix_enable or hotfix_disable?");
}

static size_t worker_count(const struct options *options)
{
    cpu_set_t allowed;
    if (has_option(options, &jobs_option))
        return (size_t)option_number(options, &jobs_option);
    if (options->launcher.count)
        return 1;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    /* Jobs spend much of their time waiting. */
    return cores + 1 > MOST_WORKERS ? MOST_WORKERS : (size_t)cores + 1;
}

/* Returns the worker, or 0 if the case needs none. */
static pid_t start_case(struct findings *findings, size_t index,
                        const struct trial_conditions *conditions)
{
    const struct test_case *test_case = &findings->cases.items[index];
    const char *component = directive(test_case, "@component");
    struct trial *trial = &findings->trials[index];
    if (component && !ompi_has_component(findings->ompi, component)) {
        *trial = not_tried(text_of("this Open MPI has no %s", component));
        return 0;
    }
    if (directive(test_case, "@files") && conditions->files.problem) {
        *trial = not_tried(conditions->files.problem);
        return 0;
    }
    *trial = not_tried("its worker process was killed");
    pid_t worker = fork_dependent();
    if (worker == 0) {
        *trial = run_trial(test_case, conditions);
        _exit(EXIT_SUCCESS);
    }
    if (worker < 0)
        *trial = not_tried(text_of("cannot start a process: %s", strerror(errno)));
    return worker < 0 ? 0 : worker;
}

static void run_cases(struct findings *findings, const struct trial_conditions *conditions,
                      size_t at_a_time)
{
    enum {
        FINISHED = -1
    };
    pid_t *workers = resized(NULL, findings->cases.count, sizeof *workers);
    size_t started = 0, finished = 0;
    while (finished < (interrupted() ? started : findings->cases.count)) {
        for (; started < findings->cases.count && started - finished < at_a_time && !interrupted();
             started++)
            workers[started] = start_case(findings, started, conditions);
        pause_briefly();
        for (size_t i = 0; i < started; i++) {
            if (workers[i] == FINISHED || (workers[i] && !child_has_ended(workers[i], NULL)))
                continue;
            workers[i] = FINISHED;
            finished++;
            if (!interrupted())
                print_progress(findings, i, finished);
        }
    }
}

static int command_check(const struct options *options)
{
    struct trial_conditions conditions = {
        .deadline = is_quick(options) ? seconds_now() + QUICK_SECONDS : 0};
    struct findings findings = {.named = options->operands};
    require_ids(findings.named);
    struct ompi ompi = find_ompi(options->ompi, (struct list){0});
    findings.ompi = &ompi;
    findings.version = ompi_version(&ompi);
    require_series(&ompi, findings.version);
    hotfix_release_parse(findings.version, &findings.release);
    conditions.launch = prepare_launch(&ompi, options->launcher);
    keep_tcp_on_loopback(&conditions.launch, &ompi);
    choose_cases(&findings, options, conditions.launch.programs);
    size_t at_a_time = worker_count(options);
    conditions.files =
        choose_file_place(option_text(options, &dir_option), findings.cases, at_a_time);

    fprintf(stderr, "Running %zu case%s on Open MPI %s, each with the fixes and without.\n",
            findings.cases.count, findings.cases.count == 1 ? "" : "s", findings.version);
    catch_interruptions();
    prepare_sides(&conditions, &ompi);
    find_idle_fixes(&conditions, &findings);
    run_cases(&findings, &conditions, at_a_time);
    if (interrupted())
        return EXIT_FAILURE;
    if (has_option(options, &json_option))
        print_findings_as_json(&findings);
    else
        print_findings(&findings);
    return findings_are_good(&findings) ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command check_command = {
    .name = "check",
    .run = command_check,
    .options = {{&ompi_option, &all_option, &dir_option, &launcher_option, &jobs_option,
                 &json_option}},
    .operands = "[FIX...]",
    .summary = "show which defects this Open MPI has, and which the plugins fix",
    .details =
        "Runs small MPI programs without the fixes and with them, and changes nothing. The quick\n"
        "cases take under two minutes. Naming fixes or known defects limits it to their cases.\n"
        "Exits 1 if a case fails with its fix on, or if nothing could be tried.",
};
