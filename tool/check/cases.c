#include "tool/check/cases.h"

#include "common/catalogue.h"
#include "tool/lib/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum column {
    COLUMN_FIX,
    COLUMN_RANKS,
    COLUMN_SETTINGS,
    COLUMN_STOCK,
    COLUMN_COMMAND
};

struct row {
    const char *place; /* FILE:LINE */
    struct list words;
};

struct rows {
    struct row *items;
    size_t count;
};

static void read_rows(const char *path, struct rows *rows)
{
    char *rest = read_file(path).bytes;
    if (!rest)
        fail(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    for (int number = 1; rest; number++) {
        struct list words = split(strsep(&rest, "\n"), " \t\r");
        if (!words.count || words.items[0][0] == '#')
            continue;
        rows->items = resized(rows->items, rows->count + 1, sizeof *rows->items);
        rows->items[rows->count++] = (struct row){text_of("%s:%d", path, number), words};
    }
}

static int is_table(const struct dirent *entry)
{
    return same_text(strrchr(entry->d_name, '.'), ".cases");
}

static struct rows all_rows(const char *directory)
{
    struct rows rows = {0};
    struct dirent **tables;
    read_rows(text_of("%s/settings.txt", directory), &rows);
    int count = scandir(directory, &tables, is_table, alphasort);
    if (count <= 0)
        fail(EXIT_FAILURE, "there is no table of cases in %s", directory);
    for (int i = 0; i < count; i++)
        read_rows(text_of("%s/%s", directory, tables[i]->d_name), &rows);
    return rows;
}

static bool is_setting(const struct row *row)
{
    return same_text(row->words.items[0], "setting");
}

static struct list words_from(const struct row *row, size_t first)
{
    return (struct list){row->words.items + first, row->words.count - first};
}

static struct list setting_named(struct rows rows, const char *name, const char *place)
{
    for (size_t i = rows.count; i-- > 0;) {
        const struct row *row = &rows.items[i];
        if (!is_setting(row) || !same_text(row->words.items[1], name))
            continue;
        for (size_t j = 2; j < row->words.count; j++)
            if (!strchr(row->words.items[j], '='))
                fail(EXIT_FAILURE, "%s: \"%s\" is not KEY=VALUE", row->place, row->words.items[j]);
        return words_from(row, 2);
    }
    fail(EXIT_FAILURE, "%s: there is no setting \"%s\"", place, name);
}

static struct test_case case_in(const struct row *row, struct rows rows)
{
    if (row->words.count <= COLUMN_COMMAND)
        fail(EXIT_FAILURE, "%s: a case needs a fix, ranks, settings, releases and a reproducer",
             row->place);
    char **columns = row->words.items;
    struct test_case test_case = {
        .fix = same_text(columns[COLUMN_FIX], "-") ? NULL : columns[COLUMN_FIX],
        .ranks = columns[COLUMN_RANKS],
        .command = words_from(row, COLUMN_COMMAND),
    };
    if (test_case.fix && hotfix_find(test_case.fix, strlen(test_case.fix)) == HOTFIX_COUNT)
        fail(EXIT_FAILURE, "%s: there is no fix \"%s\"", row->place, test_case.fix);

    struct list names = split(columns[COLUMN_SETTINGS], ","), shown = {0};
    append(&shown,
           text_of("%s rank%s", test_case.ranks, same_text(test_case.ranks, "1") ? "" : "s"));
    append_all(&test_case.settings, setting_named(rows, "always", row->place));
    for (size_t i = 0; i < names.count; i++) {
        if (same_text(names.items[i], "-"))
            continue;
        append_all(&test_case.settings, setting_named(rows, names.items[i], row->place));
        if (!same_text(names.items[i], "quick"))
            append(&shown, names.items[i]);
    }
    test_case.name = text_of("%s (%s)", joined(test_case.command, " "), joined(shown, ", "));
    return test_case;
}

struct cases read_cases(const char *directory)
{
    struct rows rows = all_rows(directory);
    struct cases cases = {resized(NULL, rows.count, sizeof *cases.items), 0};
    for (size_t i = 0; i < rows.count; i++)
        if (!is_setting(&rows.items[i]))
            cases.items[cases.count++] = case_in(&rows.items[i], rows);
    return cases;
}

const char *directive(const struct test_case *test_case, const char *key)
{
    for (size_t i = test_case->settings.count; i-- > 0;) {
        const char *rest = after_prefix(test_case->settings.items[i], key);
        if (rest && *rest == '=')
            return rest + 1;
    }
    return NULL;
}

double time_limit(const struct test_case *test_case)
{
    enum {
        DEFAULT_LIMIT = 90
    };
    const char *limit = directive(test_case, "@limit");
    return limit ? strtod(limit, NULL) : DEFAULT_LIMIT;
}
