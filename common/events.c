#include "common/events.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void hotfix_describe(enum hotfix_id fix, enum hotfix_finding finding, const char *call,
                     const char *shape_format, ...)
{
    char *shape;
    va_list arguments;
    va_start(arguments, shape_format);
    if (vasprintf(&shape, shape_format, arguments) < 0)
        shape = NULL;
    va_end(arguments);
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_CALLS, "%s: %s in %s (%s)", hotfix_catalogue[fix].id,
                   finding == HOTFIX_HIT ? "hit" : "exposed", call, shape ? shape : "");
    free(shape);
}
