/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi-hotfix report: reads the log that hotfix_log writes. */
#include "tool/commands.h"
#include "tool/lib/printable.h"
#include "tool/report/output.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>

static const struct command_option
    since_option = {"since", "TIME",
                    "only from then on: 2026-03-01, '2026-03-01 14:30', 7d or 12h"},
    users_option = {"user", "USER,...", "only the jobs of these users, by name or number"},
    fixes_option = {"fix", "FIX,...", "only these fixes, with all their programs"},
    csv_option = {"csv", NULL, "print a table for a spreadsheet"};

/* What --user or --fix names, and which of those the log has. */
struct choice {
    struct list wanted, seen;
};

struct report {
    time_t since;
    struct choice users, fixes;
    struct hotfix_map user_names;
    struct tally tally;
};

struct user {
    uid_t uid;
    const char *name, *number;
};

static time_t parse_since(const char *text)
{
    static const char *const forms[] = {"%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S",
                                        "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"};
    size_t digits = strspn(text, "0123456789");
    if (digits > 0 && digits < 7 &&
        (same_text(text + digits, "d") || same_text(text + digits, "h")))
        return time(NULL) - strtol(text, NULL, 10) * (text[digits] == 'd' ? 24 : 1) * 3600;
    /* strptime would take 01-03-26 for the year 1, and mktime 30 February for a day in March. */
    for (size_t i = 0; digits == 4 && i < COUNT_OF(forms); i++) {
        struct tm parts = {.tm_isdst = -1};
        const char *end = strptime(text, forms[i], &parts);
        int day = parts.tm_mday;
        if (!end || (*end && !same_text(end, "Z")))
            continue;
        time_t since = *end ? timegm(&parts) : mktime(&parts);
        if (parts.tm_mday == day)
            return since;
    }
    fail(EXIT_USAGE,
         "--since needs a time like 2026-03-01, '2026-03-01 14:30', 7d or 12h, not \"%s\"",
         printable(text));
}

static struct choice choice_of(const struct options *options, const struct command_option *option)
{
    struct choice choice = {.wanted = split(joined(option_values(options, option), ","), ", ")};
    if (has_option(options, option) && !choice.wanted.count)
        fail(EXIT_USAGE, "--%s names nothing", option->name);
    return choice;
}

static bool is_chosen(struct choice *choice, const char *name)
{
    bool is_named = contains(choice->wanted, name);
    if (is_named && !contains(choice->seen, name))
        append(&choice->seen, text_of("%s", name));
    return is_named || !choice->wanted.count;
}

/* A mistyped name must not pass for a clean record. */
static void refuse_unknown_names(const struct report *report)
{
    for (size_t i = 0; i < report->fixes.wanted.count; i++) {
        const char *id = report->fixes.wanted.items[i];
        if (!contains(report->fixes.seen, id) && hotfix_find(id, strlen(id)) == HOTFIX_COUNT)
            fail(EXIT_USAGE, "there is no fix \"%s\"; try: ompi-hotfix list", printable(id));
    }
    for (size_t i = 0; i < report->users.wanted.count; i++) {
        const char *name = report->users.wanted.items[i];
        if (!contains(report->users.seen, name) && name[strspn(name, "0123456789")] &&
            !getpwnam(name))
            fail(EXIT_USAGE, "there is no user \"%s\", here or in the log", printable(name));
    }
}

static int compare_users(const void *left, const void *right)
{
    uid_t a = ((const struct user *)left)->uid, b = ((const struct user *)right)->uid;
    return (a > b) - (a < b);
}

/* The name in a line is the job's $USER, so it serves only where this machine knows no better. */
static const struct user *user_of(struct report *report, const struct log_record *record)
{
    struct user user = {.uid = record->uid};
    const struct user *known = hotfix_map_find(&report->user_names, &user);
    if (known)
        return known;
    const struct passwd *account = getpwuid(user.uid);
    const char *name = account ? account->pw_name : record->fields[FIELD_USER];
    user.number = text_of("%u", user.uid);
    user.name = name ? text_of("%s", name) : user.number;
    known = hotfix_map_add(&report->user_names, &user);
    if (!known)
        fail(EXIT_FAILURE, "out of memory");
    return known;
}

static void take_record(const struct log_record *record, void *context)
{
    struct report *report = context;
    const struct user *user = user_of(report, record);
    const char *fix = record->fields[FIELD_FIX];
    bool with_event = fix && is_chosen(&report->fixes, fix);
    if ((is_chosen(&report->users, user->name) || is_chosen(&report->users, user->number)) &&
        record->time >= report->since)
        add_to_tally(&report->tally, record, user->name, with_event);
}

/* Returns false if there were lines, and none of the log's. */
static bool read_operand(struct log_reader *reader, const char *path)
{
    size_t records = reader->lines[LINE_RECORD], foreign = reader->lines[LINE_FOREIGN];
    size_t skipped = count_skipped_lines(reader);
    read_log(reader, path);
    if (reader->lines[LINE_RECORD] > records || count_skipped_lines(reader) == skipped)
        return true;
    return complain("%s has no line that this release can read%s", printable(path),
                    reader->lines[LINE_FOREIGN] > foreign
                        ? "; a log has one JSON object a line. If it is compressed or not UTF-8, "
                          "pipe it through zcat or iconv"
                        : "");
}

static void tell_what_was_skipped(const struct log_reader *reader)
{
    const size_t *lines = reader->lines;
    if (lines[LINE_TORN] || lines[LINE_FOREIGN] || lines[LINE_OVERLONG])
        complain("lines skipped: %zu torn, %zu foreign, %zu overlong", lines[LINE_TORN],
                 lines[LINE_FOREIGN], lines[LINE_OVERLONG]);
    if (reader->first_torn_line)
        complain("%s is the first that is torn: it is not one whole JSON object, or a field is "
                 "missing or not as a job writes it",
                 reader->first_torn_line);
    if (lines[LINE_LATER_FORMAT])
        complain("lines skipped that only a later release of ompi-hotfix can read: %zu",
                 lines[LINE_LATER_FORMAT]);
    if (reader->unreadable_files)
        complain("files skipped that could not be read: %zu; only root can read other users' jobs",
                 reader->unreadable_files);
    if (reader->other_entries)
        complain("links, directories and special files skipped: %zu", reader->other_entries);
    if (reader->misnamed_lines)
        complain("lines that name another user than their file's owner, and count for the owner: "
                 "%zu; give a saved copy of a log on standard input",
                 reader->misnamed_lines);
}

static int command_report(const struct options *options)
{
    if (!options->operands.count)
        fail(EXIT_USAGE, "report needs the log's directory, a file, or - for standard input");
    if (has_option(options, &json_option) && has_option(options, &csv_option))
        fail(EXIT_USAGE, "report takes --json or --csv, not both");
    const char *since = option_text(options, &since_option);
    struct report report = {.since = since ? parse_since(since) : 0,
                            .users = choice_of(options, &users_option),
                            .fixes = choice_of(options, &fixes_option),
                            .user_names = HOTFIX_MAP(struct user, compare_users),
                            .tally = new_tally()};
    struct log_reader reader = {.take = take_record, .context = &report};
    bool all_were_logs = true;
    for (size_t i = 0; i < options->operands.count; i++)
        all_were_logs &= read_operand(&reader, options->operands.items[i]);
    if (!reader.lines[LINE_RECORD] && (!all_were_logs || reader.unreadable_files)) {
        tell_what_was_skipped(&reader);
        return EXIT_FAILURE;
    }
    refuse_unknown_names(&report);
    finish_tally(&report.tally);
    if (has_option(options, &json_option))
        print_report_json(&report.tally, &reader);
    else if (has_option(options, &csv_option))
        print_report_csv(&report.tally);
    else
        print_report_text(&report.tally, report.fixes.wanted.count > 0);
    tell_what_was_skipped(&reader);
    return EXIT_SUCCESS;
}

const struct command report_command = {
    .name = "report",
    .run = command_report,
    .options = {{&since_option, &users_option, &fixes_option, &json_option, &csv_option}},
    .operands = "DIR|FILE...",
    .summary = "show from the log which jobs, users and programs the defects hit",
    .details = "Reads the directory that hotfix_log names, files that syslog or journalctl saved,\n"
               "or standard input for -. Only root can read the jobs of other users.",
};
