/* ompi-hotfix run: adds the plugins' directory to the search path, and becomes the command. */
#include "tool/capture.h"
#include "tool/commands.h"
#include "tool/own_files.h"
#include "tool/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The short name also reaches PMIx on 5.0, which then complains at length. The long one wins. */
static const char path_variable[] = "OMPI_MCA_opal_mca_base_component_path";

/* The search path that a job would have: ompi_info reads the environment and all the files. */
static char *current_path(void)
{
    static const char key[] = "mca_base_component_path:value:";
    char *info = output_of(
        (char *[]){"ompi_info", "--param", "mca", "base", "--level", "9", "--parsable", NULL});
    char *value = info ? strstr(info, key) : NULL;
    if (!value) {
        free(info);
        return text_of("SYSTEM_DEFAULT");
    }
    value += sizeof key - 1;
    value += *value == '"';
    char *path = text_of("%.*s", (int)strcspn(value, "\"\n"), value);
    free(info);
    return path;
}

/* A missing directory ends Open MPI's search. So ours comes last, where a node that lacks it
 * loses nothing else, and what follows a missing one is dropped. */
static char *path_with(const char *plugins)
{
    char *current = current_path(), *path = text_of("%s", ""), *rest = current;
    for (char *entry; (entry = strsep(&rest, ":"));) {
        if (strcmp(entry, "SYSTEM_DEFAULT") != 0 && access(entry, X_OK) != 0)
            continue;
        char *longer = text_of("%s%s:", path, entry);
        free(path);
        path = longer;
    }
    char *whole = text_of("%s%s", path, plugins);
    free(path);
    free(current);
    return whole;
}

int command_run(int argc, char **argv)
{
    char **command = argv + 1 + (argc > 1 && strcmp(argv[1], "--") == 0);
    if (!*command)
        fail(EXIT_USAGE, "run needs a command: ompi-hotfix run -- COMMAND...");

    char *plugins = plugin_directory(), *path = path_with(plugins);
    setenv(path_variable, path, 1);
    free(path);
    free(plugins);
    execvp(command[0], command);
    /* The shell's statuses. */
    fail(errno == ENOENT ? 127 : 126, "cannot run %s: %s", command[0], strerror(errno));
}
