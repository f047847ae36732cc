/* SPDX-License-Identifier: BSD-3-Clause */
/* Makes or takes back one of install's edits, on any file. */
#include "tool/lib/support.h"
#include "tool/site/parameter_file.h"

#include <stdlib.h>

static bool remove_prepended(const char *path)
{
    return remove_prepended_search_path(path, false);
}

static bool observe(const char *path)
{
    return set_installed_settings(path, (struct installed_settings){true, "/a log"}, false);
}

static bool repair(const char *path)
{
    return set_installed_settings(path, (struct installed_settings){false, ""}, false);
}

static const struct edit {
    const char *name;
    bool (*make)(const char *path);
} edits[] = {
    {"comment", comment_out_search_path},
    {"uncomment", uncomment_search_path},
    {"prepend", prepend_search_path},
    {"unprepend", remove_prepended},
    {"observe", observe},
    {"repair", repair},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; i < COUNT_OF(edits) && argc == 3; i++)
        if (same_text(argv[1], edits[i].name))
            return edits[i].make(argv[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
    fail(EXIT_USAGE, "usage: %s comment|uncomment|prepend|unprepend|observe|repair FILE", argv[0]);
}
