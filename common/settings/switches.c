/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/settings/switches.h"

#include <stdio.h>
#include <string.h>

static enum hotfix_id fix_named(struct hotfix_word word)
{
    enum hotfix_id fix = 0;
    while (fix < HOTFIX_COUNT && !hotfix_word_is(word, hotfix_catalogue[fix].id))
        fix++;
    return fix;
}

struct hotfix_switch hotfix_switch_parse(const char *text)
{
    struct hotfix_switch parsed = {0};
    char unknown[2 * HOTFIX_SHOWN_SIZE] = "";
    bool starts_with_all = hotfix_word_is(hotfix_next_word(&(const char *){text}), "all");
    for (struct hotfix_word word; (word = hotfix_next_word(&text)).length;) {
        enum hotfix_id fix = fix_named(word);
        size_t used = strlen(unknown);
        if (hotfix_word_is(word, "all") && !used)
            parsed.all = true;
        else if (fix != HOTFIX_COUNT)
            hotfix_add(&parsed.named, fix);
        else if (!hotfix_word_is(word, "none") && used < HOTFIX_SHOWN_SIZE)
            snprintf(unknown + used, sizeof unknown - used, "%s%.*s", used ? ", " : "",
                     (int)word.length, word.start);
    }
    /* Among words that name no fix, "all" may be part of a remark. */
    parsed.all &= starts_with_all || !unknown[0];
    parsed.unknown = hotfix_show(unknown, strlen(unknown));
    return parsed;
}

hotfix_set hotfix_switched_on(const struct hotfix_switch *enable,
                              const struct hotfix_switch *disable)
{
    hotfix_set on = disable->all ? (hotfix_set){0} : hotfix_every_fix();
    return hotfix_without(hotfix_union(on, enable->named), disable->named);
}

hotfix_set hotfix_not_enabled_to_repair(const struct hotfix_switch *enable)
{
    hotfix_set observing = {0};
    for (int fix = 0; fix < HOTFIX_COUNT && !enable->all; fix++)
        if (hotfix_catalogue[fix].by_default == HOTFIX_DEFAULT_OBSERVES)
            hotfix_add(&observing, fix);
    return hotfix_without(observing, enable->named);
}
