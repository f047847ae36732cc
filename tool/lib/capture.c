/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/lib/capture.h"

#include "tool/lib/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void change_environment(struct list changes)
{
    for (size_t i = 0; i < changes.count; i++)
        if (strchr(changes.items[i], '='))
            putenv(changes.items[i]);
        else
            unsetenv(changes.items[i]);
}

static _Noreturn void become(char *const argv[], struct list environment, int output)
{
    dup2(output, STDOUT_FILENO);
    fcntl(STDOUT_FILENO, F_SETFD, 0);
    int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDERR_FILENO);
    change_environment(environment);
    execvp(argv[0], argv);
    _exit(EXIT_FAILURE);
}

char *output_of(char *const argv[], struct list environment)
{
    int ends[2], status = -1;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    /* An ignored SIGCHLD loses the status, and `run` must hand the caller's choice on. */
    sighandler_t callers = signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child == 0)
        become(argv, environment, ends[1]);
    close(ends[1]);
    char *text = read_descriptor(ends[0]).bytes;
    close(ends[0]);
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    signal(SIGCHLD, callers);
    return status == 0 ? text : NULL;
}

char *find_program(const char *name)
{
    const char *path = getenv("PATH");
    struct list directories = split(path ? path : "/usr/bin:/bin", ":");
    for (size_t i = 0; i < directories.count; i++) {
        char *program = text_of("%s/%s", directories.items[i], name);
        if (access(program, X_OK) == 0)
            return program;
    }
    return NULL;
}
