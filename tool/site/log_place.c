/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/site/log_place.h"

#include "common/settings/values.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const struct command_option observe_option = {"observe", NULL,
                                              "detect the defects, and leave every call alone"},
                            log_option = {
                                "log", "PLACE",
                                "record each job in a directory, in syslog, or with none nowhere"};

static bool survives_the_way(const char *path)
{
    /* 4.1 hands parameters to the other nodes' shells, and Open MPI expands ":~/". */
    for (const char *next = path; *next; next++)
        if (iscntrl((unsigned char)*next) || strchr("\"$`\\!", *next))
            return false;
    struct hotfix_setting setting = hotfix_read_setting(PARAMETER_log, path);
    return !strstr(path, ":~/") && same_text(setting.place, path);
}

const char *log_path_problem(const char *path)
{
    if (survives_the_way(path))
        return NULL;
    return text_of("Open MPI cannot pass on \"%s\". Choose a path without any of \"$`\\! and "
                   "without a blank at its end or before # or ;",
                   hotfix_show(path, strlen(path)).text);
}

const char *log_place_of(const struct options *options)
{
    const char *text = option_text(options, &log_option);
    if (!text)
        return NULL;
    struct hotfix_setting setting = hotfix_read_setting(PARAMETER_log, text);
    if (setting.problem[0])
        fail(EXIT_USAGE, "--log: %s", setting.problem);
    if (!is_log_directory(setting.place))
        return text_of("%s", setting.place);
    const char *path = after_prefix(text, "~/") ? text_of("%s", setting.place) : text;
    if (path[0] != '/') {
        const char *here = getcwd(NULL, 0);
        if (!here)
            fail(EXIT_USAGE, "--log needs an absolute path here: %s", strerror(errno));
        path = text_of("%s/%s", here, path);
    }
    if (log_path_problem(path))
        fail(EXIT_USAGE, "--log: %s", log_path_problem(path));
    return path;
}

bool is_log_directory(const char *place)
{
    return place && place[0] && !same_text(place, "syslog");
}

const char *log_directory_problem(const char *directory, bool is_for_all)
{
    struct stat status;
    const char *why = NULL;
    if (stat(text_of("%s/.", directory), &status) != 0 || access(directory, W_OK) != 0)
        why = strerror(errno);
    else if ((status.st_mode & S_IWOTH) && !(status.st_mode & S_ISVTX))
        why = "any user can remove the others' records; give it mode 1733";
    else if (is_for_all && geteuid() == 0 && !(status.st_mode & (S_IWGRP | S_IWOTH)))
        why = "other users' jobs cannot write there; give it mode 1733";
    return why ? text_of("the log's directory %s: %s",
                         hotfix_show(directory, strlen(directory)).text, why)
               : NULL;
}

bool make_log_directory(const char *directory, bool is_shared)
{
    mode_t mask = umask(0);
    bool made = mkdir(directory, is_shared ? 01733 : 0700) == 0 || errno == EEXIST;
    umask(mask);
    return made || complain("cannot create %s: %s", directory, strerror(errno));
}
