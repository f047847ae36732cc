/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/site/parameter_file.h"

#include "common/settings/values.h"
#include "tool/lib/files.h"
#include "tool/site/search_path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Records name files that hold these, so they must stay as they are. */
#define COMMENT_MARK "#ompi-hotfix# "
#define LAST_LINE_MARK "#ompi-hotfix-no-newline# "
#define ADDED_COMMENT "# The next line was added by ompi-hotfix install --user."
#define ADDED_SETTING SEARCH_PATH_PARAMETER " = SYSTEM_DEFAULT:USER_DEFAULT"
#define SETTING_MARK "# set by ompi-hotfix install"

static const char blanks[] = " \t\v\f\r\n";

/* Gets a line with its ending, and returns what takes its place. */
typedef const char *line_edit(const char *line, bool is_last);

/* Either "NAME = VALUE" or "--mca NAME VALUE". */
static const char *comment_out(const char *line, bool is_last)
{
    struct list words = split(without_byte_order_mark(line), " \t\v\f\r\n=");
    bool is_option = words.count > 1 &&
                     (same_text(words.items[0], "--mca") || same_text(words.items[0], "-mca"));
    if (!words.count || !same_text(words.items[is_option], "mca_base_component_path"))
        return line;
    /* To Open MPI and PMIx, a comment without a newline is a syntax error. */
    if (is_last && !strchr(line, '\n'))
        return text_of(LAST_LINE_MARK "%s\n", line);
    return text_of(COMMENT_MARK "%s", line);
}

static const char *uncomment(const char *line, bool is_last)
{
    const char *start = without_byte_order_mark(line), *rest = after_prefix(start, COMMENT_MARK);
    const char *unended = after_prefix(start, LAST_LINE_MARK);
    if (unended)
        rest = is_last ? text_of("%.*s", (int)strcspn(unended, "\n"), unended) : unended;
    return rest ? text_of("%.*s%s", (int)(start - line), line, rest) : line;
}

static const char *drop_added(const char *line, bool is_last)
{
    (void)is_last;
    const char *words = joined(split(without_byte_order_mark(line), blanks), " ");
    return same_text(words, ADDED_COMMENT) || same_text(words, ADDED_SETTING) ? "" : line;
}

/* The value, if this is our line for that parameter. */
static const char *installed_value(const char *line, enum hotfix_parameter parameter)
{
    line = without_byte_order_mark(line);
    const char *rest = after_prefix(line + strspn(line, blanks), hotfix_parameters[parameter].name);
    rest = rest ? after_prefix(rest + strspn(rest, blanks), "=") : NULL;
    return rest && strstr(rest, SETTING_MARK) ? rest : NULL;
}

static const char *drop_installed(const char *line, bool is_last)
{
    (void)is_last;
    return installed_value(line, PARAMETER_mode) || installed_value(line, PARAMETER_log) ? ""
                                                                                         : line;
}

static char *edited(const char *text, line_edit *edit)
{
    struct list lines = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        append(&lines, edit(text_of("%.*s", (int)length, text), !text[length]));
        text += length;
    }
    return joined(lines, "");
}

/* "" if there is no such file, and NULL after a complaint. */
static const char *text_in(const char *path)
{
    struct content content = read_file(path);
    if (!content.bytes && errno == ENOENT)
        return "";
    if (!content.bytes)
        complain("cannot read %s: %s", path, strerror(errno));
    else if (strlen(content.bytes) != content.size)
        complain("cannot edit %s: it has zero bytes, so it is not plain text (UTF-16?)", path);
    else
        return content.bytes;
    return NULL;
}

/* A link stays a link. */
static bool save(const char *path, const char *before, char *after)
{
    const char *file = realpath(path, NULL);
    file = file ? file : path;
    if (same_text(before, after))
        return remove_file(draft_of(file));
    return replace_file(file, (struct content){after, strlen(after)}, exists(file) ? file : NULL);
}

static bool edit_file(const char *path, line_edit *edit)
{
    const char *text = text_in(path);
    return text && save(path, text, edited(text, edit));
}

bool sets_search_path(const char *path)
{
    const char *text = read_file(path).bytes;
    return text && !same_text(text, edited(text, comment_out));
}

bool comment_out_search_path(const char *path)
{
    return edit_file(path, comment_out);
}

bool uncomment_search_path(const char *path)
{
    return edit_file(path, uncomment);
}

/* At the top, because the file's last line may have no ending. */
bool prepend_search_path(const char *path)
{
    const char *text = text_in(path);
    return text && save(path, text,
                        text_of(ADDED_COMMENT "\n" ADDED_SETTING "\n%s", edited(text, drop_added)));
}

bool remove_prepended_search_path(const char *path, bool remove_if_empty)
{
    const char *text = text_in(path);
    if (!text)
        return false;
    char *rest = edited(text, drop_added);
    if (strstr(rest, SEARCH_PATH_PARAMETER))
        complain("note that a line with " SEARCH_PATH_PARAMETER
                 " stays in %s, since install did not write it so",
                 path);
    if (remove_if_empty && !rest[0])
        return remove_file(draft_of(path)) && remove_file(path);
    return save(path, text, rest);
}

struct installed_settings installed_settings_in(const char *path)
{
    struct installed_settings settings = {false, ""};
    const char *text = read_file(path).bytes;
    struct list lines = split(text ? text : "", "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *mode = installed_value(lines.items[i], PARAMETER_mode);
        const char *log = installed_value(lines.items[i], PARAMETER_log);
        if (mode)
            settings.observes = hotfix_read_setting(PARAMETER_mode, mode).observes;
        if (log)
            settings.log = text_of("%s", hotfix_read_setting(PARAMETER_log, log).place);
    }
    return settings;
}

bool set_installed_settings(const char *path, struct installed_settings settings,
                            bool remove_if_empty)
{
    const char *text = text_in(path);
    if (!text)
        return false;
    char *after =
        text_of("%s%s%s", settings.observes ? "hotfix_mode = observe  " SETTING_MARK "\n" : "",
                settings.log[0] ? text_of("hotfix_log = %s  " SETTING_MARK "\n", settings.log) : "",
                edited(text, drop_installed));
    if (remove_if_empty && !after[0])
        return remove_file(draft_of(path)) && remove_file(path);
    return save(path, text, after);
}
