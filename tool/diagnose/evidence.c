/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/diagnose/evidence.h"

#include "tool/report/input.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_MESSAGES = 3,
    LONGEST_MESSAGE = 400
};

struct reading {
    struct evidence *evidence;
    bool fixes_wanted;
};

static void note_fixes(const struct reading *reading)
{
    reading->evidence->had_fixes = true;
    reading->evidence->is_overruled |= !reading->fixes_wanted;
}

static void take_record(const struct log_record *record, void *context)
{
    struct evidence *evidence = ((struct reading *)context)->evidence;
    const char *id = record->fields[FIELD_FIX], *release = record->fields[FIELD_OMPI];
    enum hotfix_id fix = id ? hotfix_find(id, strlen(id)) : HOTFIX_COUNT;
    note_fixes(context);
    if (fix != HOTFIX_COUNT)
        hotfix_add(&evidence->suspects, fix);
    /* An event also says "observe" where its fix stood down. */
    evidence->is_overruled |= !id && same_text(record->fields[FIELD_MODE], "observe");
    if (release && !evidence->release)
        evidence->release = text_of("%s", release);
}

static void read_messages(const struct reading *reading, const char *errors)
{
    struct list *messages = &reading->evidence->messages;
    char line[LONGEST_MESSAGE];
    FILE *file = fopen(errors, "re");
    while (file && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\r\n")] = '\0';
        const char *message = after_prefix(line, "ompi-hotfix: ");
        /* The plugins run on a node that cannot see the directory. */
        if (message && after_prefix(message, "hotfix_log: cannot write"))
            note_fixes(reading);
        if (message && messages->count < MOST_MESSAGES && !contains(*messages, message))
            append(messages, text_of("%s", message));
    }
    if (file)
        fclose(file);
}

void gather_evidence(struct evidence *evidence, const char *log, const char *errors,
                     bool fixes_wanted)
{
    struct reading reading = {evidence, fixes_wanted};
    read_log(&(struct log_reader){.take = take_record, .context = &reading}, log);
    read_messages(&reading, errors);
}
