#include "common/message.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
