/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/events.h"

#include "common/log/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

void hotfix_describe(enum hotfix_id fix, enum hotfix_finding finding, const char *call,
                     const char *shape_format, ...)
{
    int programs_errno = errno;
    char shape[1024];
    va_list arguments;
    va_start(arguments, shape_format);
    vsnprintf(shape, sizeof shape, shape_format, arguments);
    va_end(arguments);
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_CALLS, "%s: %s in %s (%s)", hotfix_catalogue[fix].id,
                   finding == HOTFIX_HIT ? "hit" : "exposed", call, shape);
    hotfix_log_event(fix, finding, call, shape);
    errno = programs_errno;
}
