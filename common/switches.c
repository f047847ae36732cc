#include "common/switches.h"

#include <stdio.h>
#include <string.h>

/* Open MPI hands over the quotes of a parameter file, and the carriage return of a DOS one. */
static const char separators[] = ", \t\r\"'";

static void note_unknown(struct hotfix_switch *parsed, const char *word, size_t length)
{
    size_t used = strlen(parsed->unknown);
    snprintf(parsed->unknown + used, sizeof parsed->unknown - used, "%s%.*s", used ? ", " : "",
             (int)length, word);
}

struct hotfix_switch hotfix_switch_parse(const char *text)
{
    struct hotfix_switch parsed = {0};
    while (text && *(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        enum hotfix_id fix = hotfix_find(text, length);
        if (fix != HOTFIX_COUNT)
            hotfix_add(&parsed.named, fix);
        else if (length == 3 && memcmp(text, "all", 3) == 0)
            parsed.all = true;
        else
            note_unknown(&parsed, text, length);
        text += length;
    }
    return parsed;
}

hotfix_set hotfix_switched_on(const struct hotfix_switch *enable,
                              const struct hotfix_switch *disable)
{
    hotfix_set on = {0};
    for (int fix = 0; fix < HOTFIX_COUNT && !disable->all; fix++)
        if (enable->all || hotfix_catalogue[fix].by_default == HOTFIX_DEFAULT_ON)
            hotfix_add(&on, fix);
    return hotfix_without(hotfix_union(on, enable->named), disable->named);
}
