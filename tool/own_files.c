#include "tool/own_files.h"

#include "tool/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static char *beside_executable(const char *relative, const char *what)
{
    char *executable = realpath("/proc/self/exe", NULL);
    if (!executable)
        fail(EXIT_FAILURE, "cannot find my own executable: /proc/self/exe: %s", strerror(errno));
    *strrchr(executable, '/') = '\0';
    char *path = text_of("%s/%s", executable, relative);
    char *resolved = realpath(path, NULL);
    if (!resolved)
        fail(EXIT_FAILURE, "cannot find the %s in %s: %s (was \"make install\" run?)", what, path,
             strerror(errno));
    free(path);
    free(executable);
    return resolved;
}

char *plugin_directory(void)
{
    return beside_executable(PLUGINS_FROM_BIN, "plugins");
}

char *reproducer_directory(void)
{
    return beside_executable(REPRODUCERS_FROM_BIN, "reproducers");
}
