/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/report/output.h"

#include "tool/lib/json.h"
#include "tool/lib/printable.h"
#include "tool/report/source_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS_IN_TEXT = 10,
    IDS_IN_TEXT = 5,
    IDS_IN_CSV = 100 /* a spreadsheet's cell holds 32,767 characters */
};

static const char *const level_names[] = {[LEVEL_HIT] = "hit", [LEVEL_EXPOSED] = "exposed"};

struct time_text {
    char text[32];
};

static struct time_text local_time(time_t time)
{
    struct time_text shown;
    strftime(shown.text, sizeof shown.text, "%Y-%m-%d %H:%M", localtime(&time));
    return shown;
}

static struct time_text utc_time(time_t time)
{
    struct time_text shown;
    strftime(shown.text, sizeof shown.text, "%Y-%m-%dT%H:%M:%SZ", gmtime(&time));
    return shown;
}

static const char *consequence_of(const struct logged_fix *fix)
{
    return fix->consequence ? hotfix_consequence_name(fix->consequence) : "unknown";
}

/* How many rows, from `start` on, are of one fix and level. */
static size_t rows_of_fix(const struct tally *tally, size_t start)
{
    struct row *const *rows = tally->rows;
    size_t end = start;
    while (end < tally->row_count && rows[end]->fix == rows[start]->fix &&
           rows[end]->level == rows[start]->level)
        end++;
    return end - start;
}

static char *first_ids(struct list ids, size_t most)
{
    size_t more = ids.count > most ? ids.count - most : 0;
    ids.count -= more;
    char *text = joined(ids, " ");
    return more ? text_of("%s and %zu more", text, more) : text;
}

/* Prints nothing without `text`. */
static void put(const char *before, const char *text)
{
    if (!text)
        return;
    char *safe = printable(text);
    printf("%s%s", before, safe);
    free(safe);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void put_totals(const struct totals *totals)
{
    printf(" (%zu not repaired), from %s to %s\n", totals->unrepaired_jobs,
           local_time(totals->first).text, local_time(totals->last).text);
}

static void put_latest_event(const struct log_record *event)
{
    struct source_line caller = source_line_of(event);
    put("      latest:  ", event->fields[FIELD_CALL] ? event->fields[FIELD_CALL] : "a call");
    put(" on Open MPI ", event->fields[FIELD_OMPI]);
    put(": ", event->fields[FIELD_SHAPE]);
    put("\n      caller:  ", caller.function);
    put(caller.function ? " at " : "\n      caller:  ", caller.place);
    if (!caller.place && event->fields[FIELD_OBJECT]) {
        put(caller.function ? " in " : "\n      caller:  ", event->fields[FIELD_OBJECT]);
        put("+", event->fields[FIELD_OFFSET]);
        put(": ", caller.why_not);
    }
    putchar('\n');
}

static void put_row(const struct row *row)
{
    put("    ", row->user);
    put(", ", row->program);
    printf("\n      jobs:    %zu", row->totals.jobs);
    put_totals(&row->totals);
    if (row->scheduler_jobs.count) {
        put("      job ids: ", first_ids(row->scheduler_jobs, IDS_IN_TEXT));
        putchar('\n');
    }
    put_latest_event(&row->latest);
}

static void put_fix(const struct tally *tally, struct row *const *rows, size_t count, bool in_full)
{
    const struct logged_fix *fix = rows[0]->fix;
    const struct totals *totals = &fix->totals[rows[0]->level];
    put("\n  ", fix->id);
    printf(", %s: %zu of %zu job%s", consequence_of(fix), totals->jobs, tally->all.jobs,
           plural(tally->all.jobs));
    put_totals(totals);
    printf("  %s\n", fix->symptom ? fix->symptom : "this release of ompi-hotfix has no such fix");
    size_t shown = in_full || count <= ROWS_IN_TEXT ? count : ROWS_IN_TEXT;
    for (size_t i = 0; i < shown; i++)
        put_row(rows[i]);
    if (shown < count)
        printf("    and %zu more; --fix shows them all\n", count - shown);
}

void print_report_text(const struct tally *tally, bool in_full)
{
    static const char *const headings[] = {
        [LEVEL_HIT] = "HIT: stock Open MPI certainly goes wrong on a call that these jobs made.",
        [LEVEL_EXPOSED] =
            "EXPOSED: whether stock goes wrong depends on other ranks, or on timing."};
    const struct totals *all = &tally->all, *hit = &tally->by_level[LEVEL_HIT];
    if (!all->jobs) {
        puts("No jobs.");
        return;
    }
    printf("%zu job%s from %s to %s: %zu hit (%zu not repaired), %zu only exposed.\n", all->jobs,
           plural(all->jobs), local_time(all->first).text, local_time(all->last).text, hit->jobs,
           hit->unrepaired_jobs, tally->by_level[LEVEL_EXPOSED].jobs);
    for (size_t start = 0, count; start < tally->row_count; start += count) {
        enum level level = tally->rows[start]->level;
        if (start == 0 || tally->rows[start - 1]->level != level)
            printf("\n%s\n", headings[level]);
        count = rows_of_fix(tally, start);
        put_fix(tally, tally->rows + start, count, in_full);
    }
    if (tally->row_count)
        puts("\nFor a defect's symptoms and workaround: ompi-hotfix explain FIX");
}

static void json_totals(const struct totals *totals)
{
    json_number("jobs", totals->jobs);
    json_number("unrepaired_jobs", totals->unrepaired_jobs);
    json_text("first", totals->jobs ? utc_time(totals->first).text : NULL);
    json_text("last", totals->jobs ? utc_time(totals->last).text : NULL);
}

static void json_row(const struct row *row)
{
    const char *const *fields = row->latest.fields;
    struct source_line caller = source_line_of(&row->latest);
    json_open(NULL, '{');
    json_text("user", row->user);
    json_text("executable", row->program);
    json_totals(&row->totals);
    json_texts("job_ids", row->scheduler_jobs);
    json_open("latest", '{');
    json_text("node", fields[FIELD_NODE]);
    json_text("ompi", fields[FIELD_OMPI]);
    json_text("call", fields[FIELD_CALL]);
    json_text("shape", fields[FIELD_SHAPE]);
    json_text("object", fields[FIELD_OBJECT]);
    json_text("offset", fields[FIELD_OFFSET]);
    json_text("function", caller.function);
    json_text("source", caller.place);
    json_text("unresolved", caller.why_not);
    json_close('}');
    json_close('}');
}

static void json_fix(struct row *const *rows, size_t count)
{
    json_open(NULL, '{');
    json_text("fix", rows[0]->fix->id);
    json_text("level", level_names[rows[0]->level]);
    json_text("consequence", consequence_of(rows[0]->fix));
    json_totals(&rows[0]->fix->totals[rows[0]->level]);
    json_open("programs", '[');
    for (size_t i = 0; i < count; i++)
        json_row(rows[i]);
    json_close(']');
    json_close('}');
}

void print_report_json(const struct tally *tally, const struct log_reader *reader)
{
    json_open(NULL, '{');
    json_number("jobs", tally->all.jobs);
    json_text("first", tally->all.jobs ? utc_time(tally->all.first).text : NULL);
    json_text("last", tally->all.jobs ? utc_time(tally->all.last).text : NULL);
    for (enum level level = 0; level < LEVEL_NONE; level++) {
        json_open(level_names[level], '{');
        json_totals(&tally->by_level[level]);
        json_close('}');
    }
    json_open("findings", '[');
    for (size_t start = 0, count; start < tally->row_count; start += count) {
        count = rows_of_fix(tally, start);
        json_fix(tally->rows + start, count);
    }
    json_close(']');
    json_open("skipped", '{');
    json_number("torn_lines", reader->lines[LINE_TORN]);
    json_number("foreign_lines", reader->lines[LINE_FOREIGN]);
    json_number("overlong_lines", reader->lines[LINE_OVERLONG]);
    json_number("later_format_lines", reader->lines[LINE_LATER_FORMAT]);
    json_number("unreadable_files", reader->unreadable_files);
    json_number("other_entries", reader->other_entries);
    json_close('}');
    json_number("misnamed_lines", reader->misnamed_lines);
    json_close('}');
}

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Where it
 * splits at semicolons it ignores our quotes, so a cell may also start after one of those. */
static void csv_cell(const char *text, const char *after)
{
    char *safe = printable(text);
    bool may_start_cell = true;
    putchar('"');
    for (const char *next = safe; *next; next++) {
        if (may_start_cell && strchr("=+-@", *next))
            putchar('\'');
        if (*next == '"')
            putchar('"');
        putchar(*next);
        may_start_cell = *next == ';' || (may_start_cell && strchr(" \"", *next));
    }
    printf("\"%s", after);
    free(safe);
}

static void csv_row(const struct tally *tally, const struct row *row)
{
    const char *const *fields = row->latest.fields;
    struct source_line caller = source_line_of(&row->latest);
    const char *const before[] = {level_names[row->level], consequence_of(row->fix), row->fix->id,
                                  row->user, row->program};
    const char *const after[] = {first_ids(row->scheduler_jobs, IDS_IN_CSV),
                                 fields[FIELD_OMPI],
                                 fields[FIELD_CALL],
                                 fields[FIELD_SHAPE],
                                 fields[FIELD_OBJECT],
                                 fields[FIELD_OFFSET],
                                 caller.function,
                                 caller.place};
    for (size_t i = 0; i < COUNT_OF(before); i++)
        csv_cell(before[i], ",");
    printf("%zu,%zu,%zu,%s,%s,", row->totals.jobs, row->totals.unrepaired_jobs, tally->all.jobs,
           utc_time(row->totals.first).text, utc_time(row->totals.last).text);
    for (size_t i = 0; i < COUNT_OF(after); i++)
        csv_cell(after[i], i + 1 < COUNT_OF(after) ? "," : "\r\n");
}

void print_report_csv(const struct tally *tally)
{
    fputs("level,consequence,fix,user,executable,jobs,unrepaired_jobs,all_jobs,first,last,job_ids,"
          "ompi,call,shape,object,offset,function,source\r\n",
          stdout);
    for (size_t i = 0; i < tally->row_count; i++)
        csv_row(tally, tally->rows[i]);
}
