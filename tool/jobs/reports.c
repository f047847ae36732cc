#include "tool/jobs/reports.h"

#include <stdlib.h>
#include <string.h>

struct reports reports_in(const char *output)
{
    static const char start[] = "ompi-hotfix: process ", last_field[] = " problem=";
    struct reports reports = {0};
    while ((output = strstr(output, start))) {
        output += sizeof start - 1;
        char *line = text_of("%.*s", (int)strcspn(output, "\r\n"), output);
        char *problem = strstr(line, last_field);
        if (!problem)
            continue;
        *problem = '\0';
        reports.items = resized(reports.items, reports.count + 1, sizeof *reports.items);
        reports.items[reports.count++] =
            (struct report){split(line, " "), problem + sizeof last_field - 1};
    }
    return reports;
}

const char *report_field(const struct report *report, const char *key)
{
    for (size_t i = 0; i < report->fields.count; i++) {
        const char *rest = after_prefix(report->fields.items[i], key);
        if (rest && *rest == '=')
            return rest + 1;
    }
    return "";
}

struct list reported_fixes(struct reports reports)
{
    struct list fixes = {0};
    for (size_t i = 0; i < reports.count; i++)
        for (size_t j = 0; j < reports.items[i].fields.count; j++) {
            const char *field = reports.items[i].fields.items[j];
            char *key = text_of("%.*s", (int)strcspn(field, "="), field);
            if (strchr(field, ':') && !contains(fixes, key))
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

unsigned long long times_applied(struct reports reports, const char *fix)
{
    unsigned long long total = 0;
    for (size_t i = 0; i < reports.count; i++) {
        const char *count = strchr(report_field(&reports.items[i], fix), ':');
        total += count ? strtoull(count + 1, NULL, 10) : 0;
    }
    return total;
}
