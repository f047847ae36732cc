/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/jobs/job.h"

#include "common/lib/clock.h"
#include "common/lib/kernel.h"
#include "tool/lib/capture.h"
#include "tool/lib/files.h"
#include "tool/lib/printable.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    SECONDS_TO_STOP = 4,
    LINES_SHOWN = 20
};

static volatile sig_atomic_t interruption;

static void note_interruption(int signal_number)
{
    interruption = signal_number;
}

static void catch_signal(int signal_number)
{
    sigaction(signal_number,
              &(struct sigaction){.sa_handler = note_interruption, .sa_flags = SA_RESTART}, NULL);
}

void catch_interruptions(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction callers;
        if (sigaction(signals[i], NULL, &callers) == 0 && callers.sa_handler != SIG_IGN)
            catch_signal(signals[i]);
    }
    signal(SIGCHLD, SIG_DFL);
}

bool interrupted(void)
{
    return interruption != 0;
}

void end_if_interrupted(void)
{
    if (!interruption)
        return;
    signal(interruption, SIG_DFL);
    raise(interruption);
}

double seconds_now(void)
{
    return (double)nanoseconds_now() * 1e-9;
}

void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 20L * 1000 * 1000}, NULL);
}

pid_t fork_dependent(void)
{
    pid_t parent = getpid();
    fflush(NULL);
    pid_t child = fork();
    if (child != 0)
        return child;
    catch_signal(SIGTERM);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent)
        interruption = SIGTERM;
    return 0;
}

bool child_has_ended(pid_t child, int *status)
{
    if (waitpid(child, status, WNOHANG) != 0)
        return true;
    if (interrupted())
        kill(child, SIGTERM);
    return false;
}

static _Noreturn void become_launcher(const struct job *job, const char *work, int output)
{
    setsid();
    dup2(job->streams ? job->streams[1] : output, STDOUT_FILENO);
    dup2(job->streams ? job->streams[2] : output, STDERR_FILENO);
    dup2(job->streams ? job->streams[0] : open("/dev/null", O_RDONLY), STDIN_FILENO);
    /* Reproducers crash on purpose. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    change_environment(job->environment);
    if (!job->stays_here || (setenv("TMPDIR", work, 1) == 0 && chdir(work) == 0))
        execvp(job->command.items[0], job->command.items);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", job->command.items[0], strerror(errno));
    _exit(JOB_NOT_STARTED);
}

/* Ranks and daemons leave the launcher's process group. As orphans they become our children,
 * and only a child can be waited for. */
static void kill_descendants(void)
{
    double deadline = seconds_now() + SECONDS_TO_STOP;
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    while (waitpid(-1, NULL, WNOHANG) >= 0 && seconds_now() < deadline) {
        rewinddir(processes);
        for (const struct dirent *entry; (entry = readdir(processes));) {
            pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
            if (process > 0 && waitpid(process, NULL, WNOHANG) == 0)
                kill(process, SIGKILL);
        }
        pause_briefly();
    }
    closedir(processes);
}

/* Gives the launcher a moment to remove its shared memory and its remote processes. It may be the
 * child of a script, so its whole process group is asked to stop. */
static void stop_launcher(pid_t launcher)
{
    if (kill(-launcher, SIGTERM) != 0)
        kill(launcher, SIGTERM);
    for (double deadline = seconds_now() + SECONDS_TO_STOP; seconds_now() < deadline;) {
        if (waitpid(-launcher, NULL, WNOHANG) < 0)
            return;
        pause_briefly();
    }
    kill(-launcher, SIGKILL);
}

static int wait_for_launcher(pid_t launcher, double limit)
{
    for (double deadline = seconds_now() + limit; seconds_now() < deadline && !interrupted();) {
        int status = 0;
        if (waitpid(launcher, &status, WNOHANG) != 0)
            return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        pause_briefly();
    }
    stop_launcher(launcher);
    return JOB_TIMED_OUT;
}

static char *make_private_directory(const char *parent)
{
    char *directory = mkdtemp(text_of("%s/ompi-hotfix.XXXXXX", parent));
    const char *reason = strerror(errno);
    if (!directory)
        dprintf(STDOUT_FILENO, "cannot make a directory in %s: %s\n", printable(parent), reason);
    return directory;
}

static int launch_and_wait(const struct job *job, const char *work, int output)
{
    pid_t launcher = fork();
    if (launcher == 0)
        become_launcher(job, work, output);
    int status = launcher < 0 ? JOB_NOT_STARTED : wait_for_launcher(launcher, job->limit);
    kill_descendants();
    return status;
}

/* mpirun passes variables that start with OMPI_ on to every node. */
static int launch_with_files(const struct job *job, const char *work, int output)
{
    char *files = make_private_directory(job->files_in);
    if (!files)
        return JOB_NOT_STARTED;
    int status = setenv("OMPI_REPRODUCE_DIRECTORY", files, 1) == 0
                     ? launch_and_wait(job, work, output)
                     : JOB_NOT_STARTED;
    remove_tree(files);
    return status;
}

/* A process of its own, so that all its children are the job's, and so that it can clean up after
 * the tool has been killed. */
static int supervise(const struct job *job, int output)
{
    setsid();
    dup2(output, STDOUT_FILENO);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    char *work = make_private_directory(temporary_directory());
    if (!work)
        return JOB_NOT_STARTED;
    int status = (job->files_in ? launch_with_files : launch_and_wait)(job, work, output);
    remove_tree(work);
    return status;
}

static char *read_output(int output)
{
    lseek(output, 0, SEEK_SET);
    struct content content = read_descriptor(output);
    for (size_t i = 0; i < content.size; i++)
        if (!content.bytes[i])
            content.bytes[i] = ' ';
    return content.bytes ? content.bytes : "";
}

struct job_result run_job(const struct job *job)
{
    double start = seconds_now();
    int output = hotfix_memory_file("job"), status = 0;
    pid_t supervisor = output < 0 || fcntl(output, F_SETFL, O_APPEND) != 0 ? -1 : fork_dependent();
    if (supervisor == 0)
        _exit(supervise(job, output));
    struct job_result result = {JOB_NOT_STARTED, "", 0};
    if (supervisor < 0) {
        result.output = text_of("cannot start a process: %s", strerror(errno));
    } else {
        while (!child_has_ended(supervisor, &status))
            pause_briefly();
        result.status = WIFEXITED(status) ? WEXITSTATUS(status) : JOB_NOT_STARTED;
        result.output = read_output(output);
    }
    close(output);
    result.seconds = seconds_now() - start;
    return result;
}

static bool is_for_programs(const char *line)
{
    const char *ours = strstr(line, "ompi-hotfix: ");
    const char *field = ours ? strchr(ours + strlen("ompi-hotfix: "), ' ') : NULL;
    return (field && after_prefix(field, " rank=")) || after_prefix(line, "PROBE ");
}

char *last_lines(const char *output)
{
    struct list lines = split(output, "\n"), shown = {0};
    for (size_t i = 0; i < lines.count; i++)
        if (!is_for_programs(lines.items[i]))
            append(&shown, text_of("\n    %s", lines.items[i]));
    size_t skipped = shown.count > LINES_SHOWN ? shown.count - LINES_SHOWN : 0;
    return joined(
        (struct list){skipped ? shown.items + skipped : shown.items, shown.count - skipped}, "");
}
