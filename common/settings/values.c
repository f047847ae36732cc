/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/settings/values.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define YES "true yes on y t enable enabled"
#define NO "false no off n f disable disabled none"

static const char blanks[] = " \t\v\f\r\n";

/* The value's only word, if it has just one. A semicolon after it starts a remark. */
static struct hotfix_word only_word(const char *text)
{
    struct hotfix_word word = hotfix_next_word(&text);
    if (text[strspn(text, blanks)] != ';' && hotfix_next_word(&text).length)
        word.length = 0;
    return word;
}

static void read_fixes(struct hotfix_setting *setting, enum hotfix_parameter parameter,
                       const char *text)
{
    /* In hotfix_enable these could mean the plugins, or the fixes that only observe by default. */
    if (parameter != PARAMETER_enable && hotfix_word_is(only_word(text), YES " 1 " NO " 0")) {
        setting->fixes.all = hotfix_word_is(only_word(text), YES " 1");
        return;
    }
    char ids[HOTFIX_IDS_SIZE];
    setting->fixes = hotfix_switch_parse(text);
    if (setting->fixes.unknown.text[0])
        snprintf(setting->problem, sizeof setting->problem,
                 "ignoring \"%s\", which names no fix. The valid ids are: all, %s",
                 setting->fixes.unknown.text, hotfix_format_ids(hotfix_every_fix(), ids));
}

static void read_mode(struct hotfix_setting *setting, const char *text)
{
    const char *rest = text;
    struct hotfix_word first = hotfix_next_word(&rest);
    /* Nobody has to set it to get repairs, and observing changes no job. */
    setting->observes = !hotfix_word_is(first, "repairing") &&
                        hotfix_typos_from(first, "repair") > HOTFIX_FEW_TYPOS;
    if (!hotfix_word_is(only_word(text), "repair repairing observe observing"))
        snprintf(setting->problem, sizeof setting->problem,
                 "\"%s\" is neither repair nor observe, and is taken for %s",
                 hotfix_show(text, strlen(text)).text, setting->observes ? "observe" : "repair");
}

/* A path may hold any character, so a comment starts only after a blank or the closing quote. */
static struct hotfix_word path_in(const char *text)
{
    text += strspn(text, blanks);
    const char *end = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    if (end)
        return (struct hotfix_word){text + 1, (size_t)(end - text - 1)};
    for (end = text + strcspn(text, blanks); *end;) {
        const char *next = end + strspn(end, blanks);
        if (!*next || *next == '#' || *next == ';' || strncmp(next, "//", 2) == 0 ||
            strncmp(next, "/*", 2) == 0)
            break;
        end = next + strcspn(next, blanks);
    }
    return (struct hotfix_word){text, (size_t)(end - text)};
}

static const char *read_place(struct hotfix_setting *setting, const char *text)
{
    struct hotfix_word word = only_word(text), path = path_in(text);
    const char *home = getenv("HOME");
    if (hotfix_word_is(word, NO " 0"))
        return NULL;
    if (hotfix_word_is(word, "syslog"))
        path = (struct hotfix_word){"syslog", strlen("syslog")};
    else if (!memchr(word.start, '/', word.length) &&
             (hotfix_word_is(word, YES " 1") ||
              hotfix_typos_from(word, "syslog") <= HOTFIX_FEW_TYPOS))
        return "is neither syslog nor a path with a slash";
    if (home && strncmp(path.start, "~/", 2) == 0)
        path = (struct hotfix_word){path.start + 1, path.length - 1};
    else
        home = "";
    if (path.length && strchr("$~\"'", *path.start))
        return "starts with a variable, a user's name or an open quote, which no shell has read";
    if (strlen(home) + path.length >= sizeof setting->place)
        return "is too long for a path";
    memcpy(stpcpy(setting->place, home), path.start, path.length);
    return NULL;
}

static const struct unit {
    enum hotfix_parameter_kind kind;
    const char *names;
    long long factor;
} units[] = {
    {TAKES_BYTES, "b bytes", 1},
    {TAKES_BYTES, "k kb kib", 1 << 10},
    {TAKES_BYTES, "m mb mib", 1 << 20},
    {TAKES_BYTES, "g gb gib", 1 << 30},
    {TAKES_SECONDS, "s sec seconds", 1},
    {TAKES_SECONDS, "min minutes", 60},
    {TAKES_MILLISECONDS, "ms milliseconds", 1},
    {TAKES_MILLISECONDS, "s sec seconds", 1000},
};

/* What follows the digits. 0 if it is no unit of this kind. */
static long long factor_in(const char *text, enum hotfix_parameter_kind kind)
{
    const char *rest = text;
    if (text[strspn(text, blanks)] == ';' || !hotfix_next_word(&rest).length)
        return 1;
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (units[i].kind == kind && hotfix_word_is(only_word(text), units[i].names))
            return units[i].factor;
    return 0;
}

static bool read_number(long long *number, const struct hotfix_parameter_entry *entry,
                        const char *text)
{
    if (entry->kind == TAKES_LEVEL && hotfix_word_is(only_word(text), YES " " NO)) {
        *number = hotfix_word_is(only_word(text), YES);
        return true;
    }
    const char *digits = hotfix_next_word(&text).start;
    char *rest;
    errno = 0;
    *number = strtoll(digits, &rest, strncmp(digits, "0x", 2) == 0 ? 16 : 10);
    if (rest == digits || errno == ERANGE)
        return false;
    long long factor = factor_in(rest, entry->kind);
    if (entry->kind == TAKES_LEVEL && *number > entry->most)
        *number = entry->most;
    return factor && !__builtin_mul_overflow(*number, factor, number) && *number >= entry->least &&
           *number <= entry->most;
}

static bool is_empty(const char *text, enum hotfix_parameter_kind kind)
{
    struct hotfix_word first = hotfix_next_word(&text);
    bool is_path = kind == TAKES_PLACE && strncmp(text, "//", 2) == 0 && !strchr(blanks, text[2]);
    return !first.length && !is_path;
}

struct hotfix_setting hotfix_read_setting(enum hotfix_parameter parameter, const char *text)
{
    const struct hotfix_parameter_entry *entry = &hotfix_parameters[parameter];
    struct hotfix_setting setting = {0};
    if (!text || is_empty(text, entry->kind))
        text = entry->by_default;
    if (!text)
        return setting;
    struct hotfix_shown shown = hotfix_show(text, strlen(text));
    if (entry->kind == TAKES_FIXES) {
        read_fixes(&setting, parameter, text);
    } else if (entry->kind == TAKES_MODE) {
        read_mode(&setting, text);
    } else if (entry->kind == TAKES_PLACE) {
        const char *fault = read_place(&setting, text);
        if (fault)
            snprintf(setting.problem, sizeof setting.problem, "\"%s\" %s, so nothing is logged",
                     shown.text, fault);
    } else if (!read_number(&setting.number, entry, text)) {
        read_number(&setting.number, entry, entry->by_default);
        snprintf(setting.problem, sizeof setting.problem,
                 "\"%s\" is not a whole number from %lld to %lld, so the default, %s, applies",
                 shown.text, entry->least, entry->most, entry->by_default);
    }
    return setting;
}
