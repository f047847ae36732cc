/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/settings/review.h"

#include "common/lib/checksum.h"
#include "common/settings/values.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define VARIABLE_PREFIX "OMPI_MCA_"

__attribute__((format(printf, 3, 4))) static void tell(struct hotfix_review *review,
                                                       const char *place, const char *format, ...)
{
    char problem[HOTFIX_SHOWN_SIZE + HOTFIX_PROBLEM_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    uint64_t sum = hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, problem, strlen(problem));
    for (size_t i = 0; i < review->count; i++)
        if (review->told[i] == sum)
            return;
    if (review->count == HOTFIX_MOST_PROBLEMS)
        return;
    review->told[review->count++] = sum;
    review->tell(place, problem);
    if (review->count == HOTFIX_MOST_PROBLEMS)
        review->tell("", "any further problems with the settings are not shown");
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *without(const char *prefix, const char *text)
{
    return starts_with(text, prefix) ? text + strlen(prefix) : text;
}

/* Open MPI also takes the project's name in front, and the hook has a synonym for each. */
static enum hotfix_parameter parameter_named(const char *name)
{
    name = without("ompi_", name);
    if (starts_with(name, "hook_hotfix_"))
        name += strlen("hook_");
    enum hotfix_parameter parameter = 0;
    while (parameter < PARAMETER_COUNT && strcmp(name, hotfix_parameters[parameter].name) != 0)
        parameter++;
    return parameter;
}

/* The parameter that a name is a misspelling of, or NULL. */
static const char *likely_meant(const char *name)
{
    name = without("hook_", without("ompi_", without(VARIABLE_PREFIX, name)));
    const char *nearest = NULL;
    size_t fewest = HOTFIX_FEW_TYPOS + 1;
    for (int parameter = 0; parameter < PARAMETER_COUNT; parameter++) {
        const char *known = hotfix_parameters[parameter].name;
        size_t typos = hotfix_typos_from((struct hotfix_word){name, strlen(name)}, known);
        if (typos < fewest) {
            fewest = typos;
            nearest = known;
        }
    }
    return nearest;
}

static bool is_meant_for_us(const char *name)
{
    /* The first release had this parameter, and Open MPI notes where a value came from. */
    if (strstr(name, "hotfix_compare_all_up_to") || starts_with(name, "SOURCE_"))
        return false;
    return strcasestr(name, "hotfix") || strcasestr(name, "safebasic") ||
           strcasestr(name, "ucxfix") || strcasestr(name, "pml_sync") ||
           strcasestr(name, "safefile") || hotfix_find(name, strlen(name)) != HOTFIX_COUNT ||
           likely_meant(name);
}

/* Returns a checksum of what the value means. */
static uint64_t review_setting(struct hotfix_review *review, const char *place, const char *name,
                               const char *value)
{
    enum hotfix_parameter parameter = parameter_named(name);
    if (parameter == PARAMETER_COUNT) {
        const char *meant = likely_meant(name);
        tell(review, place, "there is no parameter %s, so it has no effect. %s%s%s", name,
             meant ? "Did you mean " : "See man ompi-hotfix", meant ? meant : "", meant ? "?" : "");
        return 0;
    }
    struct hotfix_setting setting = hotfix_read_setting(parameter, value);
    if (setting.problem[0])
        tell(review, place, "%s: %s", hotfix_parameters[parameter].name, setting.problem);
    uint64_t sum = HOTFIX_EMPTY_CHECKSUM + (setting.observes || setting.fixes.all);
    sum = hotfix_checksum(sum, &setting.number, sizeof setting.number);
    sum = hotfix_checksum(sum, &setting.fixes.named, sizeof setting.fixes.named);
    return hotfix_checksum(sum, setting.place, strlen(setting.place));
}

void hotfix_review_environment(struct hotfix_review *review)
{
    for (char **variable = environ; variable && *variable; variable++) {
        size_t length = strcspn(*variable, "=");
        struct hotfix_shown name = hotfix_show(*variable, length);
        const char *mark = strcasestr(name.text, "MCA_");
        if (!mark || !(*variable)[length] || !is_meant_for_us(mark + strlen("MCA_")))
            continue;
        char proper[sizeof VARIABLE_PREFIX + sizeof name.text];
        snprintf(proper, sizeof proper, VARIABLE_PREFIX "%s", mark + strlen("MCA_"));
        if (strcmp(name.text, proper) == 0)
            review_setting(review, "", mark + strlen("MCA_"), *variable + length + 1);
        else if (!getenv(proper))
            tell(review, "", "Open MPI does not read %s. The name must start with " VARIABLE_PREFIX,
                 name.text);
    }
}

/* What follows reads a file as opal/util/keyval/keyval_lex.l of 4.1.4 and 5.0.10 does. */
static const char blanks[] = " \t\v\f\xef\xbb\xbf"; /* and the bytes of a byte order mark */
static const char name_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";

struct file {
    struct hotfix_review *review;
    char place[HOTFIX_SHOWN_SIZE + 32];
    size_t line;
    bool in_comment;
    struct {
        size_t line;
        uint64_t meaning;
    } earlier[PARAMETER_COUNT];
};

static void review_assignment(struct file *file, const char *name, const char *value)
{
    uint64_t meaning = review_setting(file->review, file->place, name, value);
    enum hotfix_parameter parameter = parameter_named(name);
    if (parameter == PARAMETER_COUNT)
        return;
    const struct hotfix_parameter_entry *entry = &hotfix_parameters[parameter];
    if (file->earlier[parameter].line && file->earlier[parameter].meaning != meaning)
        tell(file->review, file->place,
             "%s is also set on line %zu, and one line replaces the other. Keep only one%s",
             entry->name, file->earlier[parameter].line,
             entry->kind == TAKES_FIXES ? ", with commas between the ids" : "");
    file->earlier[parameter].line = file->line;
    file->earlier[parameter].meaning = meaning;
}

static struct hotfix_shown take_name(const char **text)
{
    const char *start = *text;
    size_t length = strspn(start, name_characters);
    *text += length + strspn(start + length, blanks);
    return hotfix_show(start, length);
}

/* What is left of a line after any comments, or NULL. */
static const char *after_comments(struct file *file, const char *text)
{
    for (;; file->in_comment = true, text += 2) {
        if (file->in_comment && !(text = strstr(text, "*/")))
            return NULL;
        text += file->in_comment ? 2 : 0;
        text += strspn(text, blanks);
        file->in_comment = false;
        if (!starts_with(text, "/*"))
            break;
    }
    return (*text == '#' || starts_with(text, "//")) && strchr(text, '\n') ? NULL : text;
}

static void review_line(struct file *file, const char *text)
{
    size_t stray = strcspn(text, name_characters);
    text += stray;
    struct hotfix_shown name = take_name(&text);
    bool is_option = strcmp(name.text, "--mca") == 0 || strcmp(name.text, "-mca") == 0;
    bool has_prefix = !is_option && *text != '=' && !is_meant_for_us(name.text);
    if (strcmp(name.text, "-x") == 0 || strcmp(name.text, "--x") == 0)
        return;
    if (is_option || has_prefix)
        name = take_name(&text);
    if (!is_meant_for_us(name.text) || (stray && (has_prefix || *text != '=')))
        return;
    if (stray)
        tell(file->review, file->place,
             "this line sets %s. To be a comment, it must start with # and end with a newline",
             name.text);
    if (is_option ? *text != '=' : !has_prefix && *text == '=')
        review_assignment(file, name.text, text + !is_option);
    else
        tell(file->review, file->place, "Open MPI cannot read this line. Write %s = VALUE",
             likely_meant(name.text) ? likely_meant(name.text) : "NAME");
}

/* UTF-16 has zero bytes, and an old Mac's lines end in a carriage return alone. */
static bool hides_settings(char *line, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i++)
        if (line[i])
            line[kept++] = line[i];
    line[kept] = '\0';
    const char *hidden = kept < length ? line : strchr(line, '\r');
    return hidden && strstr(hidden, "hotfix_");
}

void hotfix_review_file(struct hotfix_review *review, const char *path)
{
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!stream)
        return;
    struct file file = {.review = review};
    struct hotfix_shown shown = hotfix_show(path, strlen(path));
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stream)) > 0;) {
        snprintf(file.place, sizeof file.place, "%s:%zu: ", shown.text, ++file.line);
        if (hides_settings(line, (size_t)length)) {
            tell(review, file.place,
                 "Open MPI cannot read the settings in this file. Save it as UTF-8, with a newline "
                 "after each line");
            break;
        }
        const char *text = after_comments(&file, line);
        if (text)
            review_line(&file, text);
    }
    free(line);
    fclose(stream);
}
