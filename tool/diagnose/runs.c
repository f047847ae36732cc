/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/diagnose/runs.h"

#include "tool/jobs/job.h"
#include "tool/lib/printable.h"
#include "tool/run/watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_IDS_SHOWN = 3
};

static struct list ids_of(hotfix_set fixes)
{
    char text[HOTFIX_IDS_SIZE];
    return split(hotfix_format_ids(fixes, text), ", ");
}

static const char *name_of(const struct experiment *experiment, const struct sample *sample)
{
    struct list on = ids_of(sample->fixes),
                off = ids_of(hotfix_without(experiment->candidates, sample->fixes));
    if (sample->is_stock)
        return "stock";
    if (!on.count || !off.count)
        return on.count ? "all fixes" : "the plugins with no fix";
    if (on.count <= MOST_IDS_SHOWN)
        return text_of("only %s", joined(on, ", "));
    if (off.count <= MOST_IDS_SHOWN)
        return text_of("all fixes but %s", joined(off, ", "));
    return text_of("%zu fixes", on.count);
}

static double limit_of(const struct experiment *experiment)
{
    if (experiment->limit)
        return experiment->limit;
    return experiment->slowest_pass > 0
               ? SLOWDOWN_ALLOWED * experiment->slowest_pass + SECONDS_TO_SPARE
               : FIRST_LIMIT;
}

static struct job job_of(const struct experiment *experiment, const struct sample *sample,
                         const char *log)
{
    struct job job = {.limit = limit_of(experiment)};
    if (!sample->is_stock) {
        append_all(&job.command, split("/proc/self/exe run", " "));
        if (experiment->ompi)
            append(&job.command, text_of("--ompi=%s", experiment->ompi));
        append(&job.command, "--");
    }
    append_all(&job.command, experiment->command);
    /* Stock gets these too, since the install may have the plugins, with settings of its own. */
    append(&job.environment, "OMPI_MCA_hotfix_disable=all");
    append(&job.environment,
           text_of("OMPI_MCA_hotfix_enable=%s", joined(ids_of(sample->fixes), ",")));
    append(&job.environment, "OMPI_MCA_hotfix_mode=repair");
    append(&job.environment, "OMPI_MCA_hotfix_observe=");
    append(&job.environment, text_of("OMPI_MCA_hotfix_log=%s", log));
    /* The log tells us what run's watcher would, which we would kill before it has cleaned up. */
    append(&job.environment, MARK_VARIABLE "=");
    return job;
}

static int open_file(const char *path, int flags)
{
    int file = open(path, flags | O_CLOEXEC, 0666);
    if (file < 0)
        fail(EXIT_FAILURE, "cannot open %s: %s", printable(path), strerror(errno));
    return file;
}

static int create_file(const char *stem, const char *suffix)
{
    return open_file(text_of("%s.%s", stem, suffix), O_WRONLY | O_CREAT | O_EXCL | O_APPEND);
}

static int open_input(const struct experiment *experiment)
{
    if (experiment->input_start < 0)
        return open_file("/dev/null", O_RDONLY);
    lseek(STDIN_FILENO, experiment->input_start, SEEK_SET);
    return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
}

static struct job_result run_and_close(struct job *job, const int streams[3])
{
    job->streams = streams;
    struct job_result result = run_job(job);
    for (int i = 0; i < 3; i++)
        close(streams[i]);
    if (interrupted())
        puts("interrupted");
    fflush(stdout);
    end_if_interrupted();
    if (result.status == JOB_NOT_STARTED && result.output[0])
        fail(EXIT_FAILURE, "%s", printable(result.output));
    return result;
}

/* A command may itself exit with the status of a time-out. */
static bool timed_out(const struct job *job, struct job_result result)
{
    return result.status == JOB_TIMED_OUT && result.seconds >= job->limit;
}

/* Returns why the check rejects the run, or NULL. */
static const char *rejection(const struct experiment *experiment, const char *stem)
{
    struct job job = {.command = experiment->expect,
                      .limit = experiment->limit > FIRST_LIMIT ? experiment->limit : FIRST_LIMIT};
    int remarks = create_file(stem, "expect");
    struct job_result result =
        run_and_close(&job, (int[]){open_file(text_of("%s.out", stem), O_RDONLY), remarks,
                                    fcntl(remarks, F_DUPFD_CLOEXEC, 0)});
    if (timed_out(&job, result) || result.status == JOB_NOT_STARTED) {
        puts("not judged");
        fail(EXIT_FAILURE, "the command of --expect %s; see %s.expect",
             timed_out(&job, result) ? "does not end" : "cannot run", printable(stem));
    }
    return result.status ? "--expect rejected it" : NULL;
}

static void count_run(struct sample *sample, const char *way, double seconds)
{
    sample->runs++;
    sample->failures += way != NULL;
    if (way && !contains(sample->ways, way))
        append(&sample->ways, way);
    printf("%s (%.1f s)\n", way ? text_of("failed, %s", way) : "passed", seconds);
}

void run_once(struct experiment *experiment, struct sample *sample)
{
    const char *stem = text_of("%s/%d", experiment->directory, ++experiment->runs);
    const char *log = text_of("%s.log", stem), *way = NULL;
    if (mkdir(log, 0700) != 0)
        fail(EXIT_FAILURE, "cannot make %s: %s", printable(log), strerror(errno));
    printf("Run %d, %s: ", experiment->runs, name_of(experiment, sample));

    struct job job = job_of(experiment, sample, log);
    struct job_result result = run_and_close(
        &job, (int[]){open_input(experiment), create_file(stem, "out"), create_file(stem, "err")});
    gather_evidence(&experiment->evidence, log, text_of("%s.err", stem),
                    !hotfix_is_empty(sample->fixes));
    rmdir(log); /* if it is empty */

    if (timed_out(&job, result)) {
        sample->timeouts++;
        way = "still running at the time limit";
    } else if (result.status) {
        way = text_of("exit status %d", result.status);
    } else if (experiment->expect.count) {
        way = rejection(experiment, stem);
    }
    if (!way && result.seconds > experiment->slowest_pass)
        experiment->slowest_pass = result.seconds;
    count_run(sample, way, result.seconds);
}
