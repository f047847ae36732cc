/* SPDX-License-Identifier: BSD-3-Clause */
/* Preloaded into the tool. It counts the calls that change files, and at number FAULT_AT sends the
 * tool the signal FAULT_SIGNAL or, without one, makes the call fail. Children are left alone. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static pid_t tool;
static long countdown, signal_number;

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void)
{
    tool = getpid();
    countdown = number_in("FAULT_AT");
    signal_number = number_in("FAULT_SIGNAL");
    unsetenv("LD_PRELOAD");
}

static bool fails(const char *call)
{
    if (getpid() != tool || --countdown != 0)
        return false;
    fprintf(stderr, "fault before %s\n", call);
    if (signal_number)
        raise((int)signal_number);
    errno = EIO;
    return !signal_number;
}

#define INTERCEPT(name, parameters, ...)                       \
    __attribute__((visibility("default"))) int name parameters \
    {                                                          \
        __typeof__(&(name)) real = dlsym(RTLD_NEXT, #name);    \
        return fails(#name) ? -1 : real(__VA_ARGS__);          \
    }

INTERCEPT(mkdir, (const char *path, mode_t mode), path, mode)
INTERCEPT(rmdir, (const char *path), path)
INTERCEPT(link, (const char *from, const char *to), from, to)
INTERCEPT(symlink, (const char *from, const char *to), from, to)
INTERCEPT(rename, (const char *old, const char *new), old, new)
INTERCEPT(unlink, (const char *name), name)
/* The tool calls this on each file that it has just written. */
INTERCEPT(fchmod, (int fd, mode_t mode), fd, mode)
