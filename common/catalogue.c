/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/catalogue.h"

#include "common/lib/checksum.h"

#include <string.h>

const struct hotfix_entry hotfix_catalogue[HOTFIX_COUNT] = {
#define HELP(...)
#define HOTFIX(id, ...) {#id, __VA_ARGS__},
#include HOTFIX_CATALOGUE
#undef HOTFIX
#undef HELP
};

const struct hotfix_component_name hotfix_plugin_names[HOTFIX_PLUGIN_COUNT] = {
    [HOTFIX_COLL] = {"coll", "safebasic"}, [HOTFIX_OSC] = {"osc", "ucxfix"},
    [HOTFIX_PML] = {"pml", "sync"},        [HOTFIX_IO] = {"io", "safefile"},
    [HOTFIX_HOOK] = {"hook", "hotfix"},
};

const char *hotfix_consequence_name(enum hotfix_consequence consequence)
{
    static const char *const names[] = {
        [HOTFIX_NO_CONSEQUENCE] = "none",
        [HOTFIX_WRONG_DATA] = "silent wrong data",
        [HOTFIX_CRASH] = "crash",
        [HOTFIX_HANG] = "hang",
        [HOTFIX_SPURIOUS_ERROR] = "spurious error",
    };
    return names[consequence];
}

hotfix_set hotfix_every_fix(void)
{
    hotfix_set set = {0};
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        hotfix_add(&set, fix);
    return set;
}

hotfix_set hotfix_fixes_of(enum hotfix_plugin plugin)
{
    hotfix_set set = {0};
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (hotfix_catalogue[fix].plugin == plugin)
            hotfix_add(&set, fix);
    return set;
}

hotfix_set hotfix_fixes_with_scope(enum hotfix_scope scope)
{
    hotfix_set set = {0};
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (hotfix_catalogue[fix].scope == scope)
            hotfix_add(&set, fix);
    return set;
}

hotfix_set hotfix_fixes_that_redirect(void)
{
    hotfix_set set = {0};
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (hotfix_catalogue[fix].way >= HOTFIX_BY_IMPORT)
            hotfix_add(&set, fix);
    return set;
}

enum hotfix_id hotfix_find(const char *id, size_t length)
{
    for (int fix = 0; fix < HOTFIX_COUNT; fix++) {
        const char *known = hotfix_catalogue[fix].id;
        if (strlen(known) == length && memcmp(known, id, length) == 0)
            return fix;
    }
    return HOTFIX_COUNT;
}

char *hotfix_format_ids(hotfix_set set, char text[HOTFIX_IDS_SIZE])
{
    char *end = text;
    *end = '\0';
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (hotfix_in(set, fix))
            end = stpcpy(stpcpy(end, end == text ? "" : ", "), hotfix_catalogue[fix].id);
    return text;
}

uint64_t hotfix_fingerprint(void)
{
    extern const char hotfix_source_sum[]; /* see common/Makefile.inc */
    uint64_t sum = hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, HOTFIX_VERSION, sizeof HOTFIX_VERSION);
    return hotfix_checksum(sum, hotfix_source_sum, strlen(hotfix_source_sum));
}
