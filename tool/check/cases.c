/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/check/cases.h"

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
    rest += without_byte_order_mark(rest) - rest;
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

const struct defect *defect_named(const char *id)
{
    const struct defect *defect = next_defect(NULL);
    while (defect && !same_text(defect->id, id))
        defect = next_defect(defect);
    return defect;
}

static bool is_way(const char *word)
{
    const char *class = after_prefix(word, "MPI_ERR_");
    return class ? class[0] && !class[strspn(class, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")]
                 : contains(split("pass wrong crash hang", " "), word);
}

/* The column is "-", or clauses like "4.1:crash;pass|hang", of which the first that fits decides.
 */
static struct list ways_on(struct hotfix_release release, const struct row *row)
{
    const char *column = row->words.items[COLUMN_STOCK];
    struct list clauses = split(same_text(column, "-") ? "" : column, ";");
    struct list chosen = split("pass", "|");
    for (size_t i = clauses.count; i-- > 0;) {
        const char *clause = clauses.items[i], *colon = strchr(clause, ':');
        struct list ways = split(colon ? colon + 1 : clause, "|");
        bool is_valid = ways.count > 0;
        for (size_t j = 0; j < ways.count; j++)
            is_valid &= is_way(ways.items[j]);
        if (!is_valid)
            fail(EXIT_FAILURE,
                 "%s: \"%s\" does not say how stock fails, as \"4.1:wrong|hang\" does", row->place,
                 clause);
        if (!colon || hotfix_release_in(release, clause))
            chosen = ways;
    }
    return chosen;
}

/* Pretend nodes are only the shape of a job. */
static bool injects_fault(const char *item)
{
    return after_prefix(item, "@preload=") ||
           (after_prefix(item, "@launcher=") && !after_prefix(item, "@launcher=on-nodes"));
}

bool needs_injected_fault(const struct test_case *test_case)
{
    for (size_t i = 0; i < test_case->settings.count; i++)
        if (injects_fault(test_case->settings.items[i]))
            return true;
    return false;
}

static void add_setting(struct test_case *test_case, const char *name, struct list items)
{
    append_all(&test_case->settings, items);
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        if (item[0] == '@' ? !injects_fault(item) : after_prefix(item, "OMPI_MCA_hotfix_") != NULL)
            append(&test_case->unforced_settings, item);
        else if (!contains(test_case->forced, name))
            append(&test_case->forced, name);
    }
}

static struct test_case case_in(const struct row *row, struct rows rows,
                                struct hotfix_release release)
{
    if (row->words.count <= COLUMN_COMMAND)
        fail(EXIT_FAILURE,
             "%s: a case needs a fix, ranks, settings, how stock fails and a reproducer",
             row->place);
    char **columns = row->words.items;
    struct test_case test_case = {
        .defect = defect_named(columns[COLUMN_FIX]),
        .ranks = columns[COLUMN_RANKS],
        .ways = ways_on(release, row),
        .command = words_from(row, COLUMN_COMMAND),
    };
    if (!test_case.defect && !same_text(columns[COLUMN_FIX], "-"))
        fail(EXIT_FAILURE, "%s: there is no fix \"%s\"", row->place, columns[COLUMN_FIX]);

    struct list names = split(columns[COLUMN_SETTINGS], ","), shown = {0};
    append(&shown,
           text_of("%s rank%s", test_case.ranks, same_text(test_case.ranks, "1") ? "" : "s"));
    append_all(&test_case.settings, setting_named(rows, "always", row->place));
    append_all(&test_case.unforced_settings, test_case.settings);
    for (size_t i = 0; i < names.count; i++) {
        if (same_text(names.items[i], "-"))
            continue;
        add_setting(&test_case, names.items[i], setting_named(rows, names.items[i], row->place));
        if (!same_text(names.items[i], "quick"))
            append(&shown, names.items[i]);
    }
    test_case.name = text_of("%s (%s)", joined(test_case.command, " "), joined(shown, ", "));
    return test_case;
}

static bool exists_on(struct hotfix_release release, const struct test_case *test_case)
{
    const struct defect *defect = test_case->defect;
    const char *releases = directive(test_case, "@releases");
    if (defect && !is_fixed(defect) && !hotfix_release_in(release, defect->releases))
        return false;
    return !releases || hotfix_release_in(release, releases);
}

struct cases read_cases(const char *directory, struct hotfix_release release)
{
    struct rows rows = all_rows(directory);
    struct cases cases = {resized(NULL, rows.count, sizeof *cases.items), 0};
    for (size_t i = 0; i < rows.count; i++) {
        if (is_setting(&rows.items[i]))
            continue;
        cases.items[cases.count] = case_in(&rows.items[i], rows, release);
        cases.count += exists_on(release, &cases.items[cases.count]);
    }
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
