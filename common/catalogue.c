#include "common/catalogue.h"

#include "common/hash.h"

#include <stdio.h>
#include <string.h>

const struct hotfix_entry hotfix_catalogue[HOTFIX_COUNT] = {
#define HOTFIX(id, ...) {#id, __VA_ARGS__},
#include "common/fixes/all.def"
#undef HOTFIX
};

const struct hotfix_component_name hotfix_plugin_names[HOTFIX_PLUGIN_COUNT] = {
    [HOTFIX_COLL] = {"coll", "safebasic"},
    [HOTFIX_OSC] = {"osc", "ucxfix"},
    [HOTFIX_PML] = {"pml", "sync"},
    [HOTFIX_HOOK] = {"hook", "hotfix"},
};

hotfix_set hotfix_fixes_of(enum hotfix_plugin plugin)
{
    hotfix_set set = 0;
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (hotfix_catalogue[fix].plugin == plugin)
            set |= hotfix_only(fix);
    return set;
}

hotfix_set hotfix_fixes_with_scope(enum hotfix_scope scope)
{
    hotfix_set set = 0;
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        if (hotfix_catalogue[fix].scope == scope)
            set |= hotfix_only(fix);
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

void hotfix_format_ids(hotfix_set set, char *text, size_t size)
{
    size_t used = 0;
    text[0] = '\0';
    for (int fix = 0; fix < HOTFIX_COUNT && used < size; fix++)
        if (hotfix_in(set, fix))
            used += (size_t)snprintf(text + used, size - used, "%s%s", used ? ", " : "",
                                     hotfix_catalogue[fix].id);
}

uint64_t hotfix_fingerprint(void)
{
    static const char record_format[] = "2"; /* of peer_record.h */
    uint64_t hash = hotfix_hash(hotfix_hash(HOTFIX_EMPTY_HASH, HOTFIX_VERSION), record_format);
    for (int fix = 0; fix < HOTFIX_COUNT; fix++)
        hash = hotfix_hash(hotfix_hash(hash, hotfix_catalogue[fix].id),
                           hotfix_catalogue[fix].releases);
    return hash;
}
