/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/message.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* mpirun forwards each rank's pipe in reads of PIPE_BUF bytes, and mixes the pieces of all ranks. A
 * line stays whole if it fits into the next read. A process waits two seconds for that in all. */
static void wait_for_room(size_t length)
{
    static _Atomic int milliseconds_left = 2000;
    struct stat output;
    int unread;
    if (fstat(STDERR_FILENO, &output) != 0 || !S_ISFIFO(output.st_mode))
        return;
    while (ioctl(STDERR_FILENO, FIONREAD, &unread) == 0 && unread > 0 &&
           (size_t)unread + length > PIPE_BUF && milliseconds_left > 0) {
        milliseconds_left--;
        usleep(1000);
    }
}

static void say(const char *format, va_list arguments)
{
    /* On the stack, since the message may be that the heap is full. */
    static const char prefix[] = "ompi-hotfix: ";
    va_list again;
    va_copy(again, arguments);
    size_t length = sizeof prefix + (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    char text[length];
    vsprintf(stpcpy(text, prefix), format, arguments);
    text[length - 1] = '\n';
    wait_for_room(length);
    (void)!write(STDERR_FILENO, text, length);
}

void hotfix_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void hotfix_say_once(const char *format, ...)
{
    if (hotfix_launched_rank() != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

int hotfix_launched_rank(void)
{
    static const char *const names[] = {"PMIX_RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK",
                                        "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        if (value)
            return (int)strtol(value, NULL, 10);
    }
    return 0;
}

const char *hotfix_hostname(void)
{
    static _Thread_local char name[HOST_NAME_MAX + 1];
    return gethostname(name, sizeof name - 1) == 0 ? name : "unknown";
}
