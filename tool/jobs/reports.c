/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/jobs/reports.h"

#include <stdlib.h>
#include <string.h>

#define START "ompi-hotfix: "

static const char *value_in(struct list fields, const char *key)
{
    for (size_t i = 0; i < fields.count; i++) {
        const char *rest = after_prefix(fields.items[i], key);
        if (rest && *rest == '=')
            return rest + 1;
    }
    return "";
}

const char *report_field(const struct report *report, const char *key)
{
    return value_in(report->fields, key);
}

/* Such a line has fields without blanks, and then one that runs to its end. */
struct line {
    struct list fields;
    const char *last;
};

static bool is_line(const char *text, const char *kind, const char *last_key, struct line *line)
{
    if (!after_prefix(text, kind))
        return false;
    char *copy = text_of("%.*s", (int)strcspn(text, "\r\n"), text), *last = strstr(copy, last_key);
    if (!last)
        return false;
    *last = '\0';
    *line = (struct line){split(strchrnul(copy, ' '), " "), last + strlen(last_key)};
    return true;
}

static void add_report(struct reports *reports, struct list fields, const char *problem)
{
    reports->items = resized(reports->items, reports->count + 1, sizeof *reports->items);
    reports->items[reports->count++] = (struct report){fields, problem, {0}};
}

/* The one that this rank began last with a build line, or NULL. */
static struct report *begun_by(struct reports reports, struct line line)
{
    const char *rank = value_in(line.fields, "rank");
    for (size_t i = reports.count; i-- > 0;)
        if (same_text(report_field(&reports.items[i], "rank"), rank))
            return report_field(&reports.items[i], "fingerprint")[0] ? &reports.items[i] : NULL;
    return NULL;
}

static void add_fix(struct report *report, struct line line)
{
    const char *id = value_in(line.fields, "id"), *state = value_in(line.fields, "state");
    append(&report->fields, text_of("%s=%s:%s", id, state, value_in(line.fields, "applied")));
    append(&report->reasons, text_of("%s=%s", id, line.last));
    if (same_text(state, "stood-down") && !report->problem[0])
        report->problem = line.last;
}

/* The short lines of level 3 take the place of the process's line, which mpirun may mix with
 * another rank's once there are hundreds of fixes. */
struct reports reports_in(const char *output)
{
    struct reports reports = {0};
    for (struct line line; (output = strstr(output, START));) {
        output += strlen(START);
        if (is_line(output, "build rank=", " log=", &line)) {
            append(&line.fields, text_of("log=%s", line.last));
            add_report(&reports, line.fields, "");
        } else if (is_line(output, "fix rank=", " why=", &line)) {
            struct report *report = begun_by(reports, line);
            if (report)
                add_fix(report, line);
        } else if (is_line(output, "process rank=", " problem=", &line) &&
                   !begun_by(reports, line)) {
            add_report(&reports, line.fields, line.last);
        }
    }
    return reports;
}

struct list setting_problems_in(const char *output)
{
    struct list problems = {0};
    for (struct line line; (output = strstr(output, START));) {
        output += strlen(START);
        if (is_line(output, "setting rank=", " problem=", &line) && !contains(problems, line.last))
            append(&problems, line.last);
    }
    return problems;
}

struct list reported_fixes(struct reports reports)
{
    struct list fixes = {0};
    for (size_t i = 0; i < reports.count; i++)
        for (size_t j = 0; j < reports.items[i].fields.count; j++) {
            const char *field = reports.items[i].fields.items[j];
            char *key = text_of("%.*s", (int)strcspn(field, "="), field);
            if (strchr(field, ':') && !same_text(key, "log") && !contains(fixes, key))
                append(&fixes, key);
            else
                free(key);
        }
    return fixes;
}

const char *reported_state(const struct report *report, const char *fix)
{
    const char *value = report_field(report, fix);
    return value[0] ? text_of("%.*s", (int)strcspn(value, ":"), value) : "not-loaded";
}

const char *reported_reason(const struct report *report, const char *fix)
{
    return value_in(report->reasons, fix);
}

unsigned long long times_applied(struct reports reports, const char *fix)
{
    unsigned long long total = 0;
    for (size_t i = 0; i < reports.count; i++) {
        const char *count = strchr(report_field(&reports.items[i], fix), ':');
        total += count ? strtoull(count + 1, NULL, 10) : 0;
    }
    return total;
}
