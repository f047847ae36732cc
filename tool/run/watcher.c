/* SPDX-License-Identifier: BSD-3-Clause */
/* A warning takes two things: a process of the command on this node had MPI's library, and none is
 * known to have loaded a plugin. So a command without MPI gets none, and neither does a job whose
 * ranks are all on other nodes.
 *
 * A plugin shows itself by removing an empty directory that a variable names. One that cannot reach
 * the directory is found in its process's list of mappings. */
#include "tool/run/watcher.h"

#include "common/lib/clock.h"
#include "common/lib/kernel.h"
#include "tool/lib/files.h"
#include "tool/lib/support.h"
#include "tool/site/own_files.h"

#include <dirent.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Most jobs load the plugins at once, which ends the watch. The others are looked at ever less
 * often, so that the looks take nothing from them. */
enum {
    SHORTEST_PAUSE_MILLISECONDS = 20,
    LONGEST_PAUSE_MILLISECONDS = 5000,
    AGE_PER_PAUSE = 50,
    PAUSE_PER_LOOK = 10,
    MOST_ANCESTORS = 64
};

struct watch {
    pid_t command;
    const char *mark, *plugins[HOTFIX_PLUGIN_COUNT];
    bool saw_rank, saw_plugin;
};

static struct content read_process(long process, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", process, name);
    return read_file(path);
}

static bool process_has(long process, const char *name, const char *text)
{
    struct content content = read_process(process, name);
    bool found = content.bytes && memmem(content.bytes, content.size, text, strlen(text));
    free(content.bytes);
    return found;
}

static long parent_process(long process)
{
    char *line = read_process(process, "stat").bytes;
    const char *rest = line ? strrchr(line, ')') : NULL; /* ") STATE PARENT ..." */
    long parent = rest ? strtol(rest + strlen(") S"), NULL, 10) : 0;
    free(line);
    return parent;
}

/* Under srun the ranks are not the command's descendants, and a container may drop the variable. */
static bool is_of_command(const struct watch *watch, long process)
{
    for (int step = 0; step < MOST_ANCESTORS && process > 1; step++) {
        if (process == watch->command || process_has(process, "environ", watch->mark))
            return true;
        process = parent_process(process);
    }
    return false;
}

static void look_at(struct watch *watch, long process)
{
    char *mappings = read_process(process, "maps").bytes;
    for (char *rest = mappings, *line; (line = strsep(&rest, "\n"));) {
        /* A linker maps the library too, but not as code. */
        if (!strstr(line, " r-xp "))
            continue;
        if (strstr(line, "/libmpi.so") && !process_has(process, "comm", "ompi_info"))
            watch->saw_rank = true;
        for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++)
            watch->saw_plugin |= strstr(line, watch->plugins[plugin]) != NULL;
    }
    free(mappings);
}

static void look(struct watch *watch)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        long process = strtol(entry->d_name, NULL, 10);
        struct stat status;
        if (process > 0 && fstatat(dirfd(processes), entry->d_name, &status, 0) == 0 &&
            status.st_uid == geteuid() && is_of_command(watch, process))
            look_at(watch, process);
    }
    closedir(processes);
}

static int pause_after(clock_t look_time, uint64_t age)
{
    uint64_t pause = age / AGE_PER_PAUSE / MILLISECOND;
    if (pause > LONGEST_PAUSE_MILLISECONDS)
        pause = LONGEST_PAUSE_MILLISECONDS;
    return (int)(SHORTEST_PAUSE_MILLISECONDS + pause) +
           (int)(look_time * PAUSE_PER_LOOK * 1000 / CLOCKS_PER_SEC);
}

/* Standard input becomes readable when the command ends. */
static void keep_watch(struct watch *watch)
{
    struct pollfd end = {STDIN_FILENO, POLLIN, 0};
    uint64_t start = nanoseconds_now();
    int pause = SHORTEST_PAUSE_MILLISECONDS;
    while (!watch->saw_plugin && poll(&end, 1, pause) == 0 && exists(watch->mark)) {
        uint64_t now = nanoseconds_now();
        clock_t used = clock();
        bool saw_rank_before = watch->saw_rank;
        look(watch);
        if (watch->saw_rank != saw_rank_before)
            start = now;
        pause = pause_after(clock() - used, now - start);
    }
    if (rmdir(watch->mark) == 0 && watch->saw_rank && !watch->saw_plugin)
        complain("no rank loaded the plugins, as far as this node can tell, so the job ran without "
                 "the fixes. In a container, the ranks need the OMPI_MCA_* variables, the plugins' "
                 "directory at the same path, and Open MPI %s.",
                 joined(served_series(), " or "));
}

/* It keeps none of the command's streams open but standard error, and takes none of its signals. */
static void detach(int command_end)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    setsid();
    (void)!chdir("/");
    dup2(command_end, STDIN_FILENO);
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors)
        return;
    for (const struct dirent *entry; (entry = readdir(descriptors));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > STDIN_FILENO && descriptor != STDERR_FILENO &&
            descriptor != dirfd(descriptors))
            close(descriptor);
    }
    closedir(descriptors);
}

static bool fork_watcher(struct watch *watch, int command_end)
{
    int status = -1;
    sighandler_t callers = signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child == 0) {
        detach(command_end);
        pid_t watcher = fork();
        if (watcher == 0)
            keep_watch(watch);
        _exit(watcher < 0);
    }
    if (child > 0)
        waitpid(child, &status, 0);
    signal(SIGCHLD, callers);
    return status == 0;
}

void start_watcher(void)
{
    /* An enclosing `run` leaves the watch to this one. */
    const char *outer = getenv(MARK_VARIABLE);
    if (outer && !outer[0])
        return;
    if (outer)
        rmdir(outer);
    unsetenv(MARK_VARIABLE);
    /* The first process of a namespace would adopt the watcher. */
    int command_end = getpid() == 1 ? -1 : (int)syscall(SYS_pidfd_open, getpid(), 0);
    if (command_end < 0)
        return;
    struct watch watch = {.command = getpid(),
                          .mark = mkdtemp(text_of("%s/ompi-hotfix.XXXXXX", temporary_directory()))};
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT; plugin++)
        watch.plugins[plugin] = plugin_file(plugin);
    if (watch.mark && fork_watcher(&watch, command_end))
        setenv(MARK_VARIABLE, watch.mark, 1);
    else if (watch.mark)
        rmdir(watch.mark);
    close(command_end);
}
