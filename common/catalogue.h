/* The catalogue of fixes. It needs no MPI, so the plugins and the tool share it. */
#ifndef HOTFIX_CATALOGUE_H
#define HOTFIX_CATALOGUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum hotfix_plugin {
    HOTFIX_COLL,
    HOTFIX_OSC,
    HOTFIX_PML,
    HOTFIX_HOOK,
    HOTFIX_PLUGIN_COUNT
};

enum hotfix_scope {
    HOTFIX_LOCAL, /* works beside peers that lack it */
    HOTFIX_PEERS  /* changes what is sent, so every peer must have it */
};

enum hotfix_default {
    HOTFIX_DEFAULT_OFF,
    HOTFIX_DEFAULT_ON
};

enum hotfix_id {
#define HOTFIX(id, ...) FIX_##id,
#include "common/fixes/all.def"
#undef HOTFIX
    HOTFIX_COUNT
};

struct hotfix_entry {
    const char *id;
    enum hotfix_plugin plugin;
    enum hotfix_scope scope;
    enum hotfix_default by_default;
    const char *releases;   /* those that need it; see release.h */
    int report;             /* the issue in open-mpi/ompi, or 0 */
    const char *reproducer; /* a program of reproducers/ */
    const char *symptom;
};

extern const struct hotfix_entry hotfix_catalogue[HOTFIX_COUNT];

struct hotfix_component_name {
    const char *framework, *component;
};

extern const struct hotfix_component_name hotfix_plugin_names[HOTFIX_PLUGIN_COUNT];

typedef uint64_t hotfix_set;
_Static_assert(HOTFIX_COUNT < 64, "hotfix_set has one bit for each fix");

#define HOTFIX_EVERY_FIX ((UINT64_C(1) << HOTFIX_COUNT) - 1)

static inline hotfix_set hotfix_only(enum hotfix_id fix)
{
    return UINT64_C(1) << fix;
}

static inline bool hotfix_in(hotfix_set set, enum hotfix_id fix)
{
    return (set & hotfix_only(fix)) != 0;
}

hotfix_set hotfix_fixes_of(enum hotfix_plugin plugin);
hotfix_set hotfix_fixes_with_scope(enum hotfix_scope scope);

/* The fix named by the first `length` characters of `id`, or HOTFIX_COUNT. */
enum hotfix_id hotfix_find(const char *id, size_t length);

/* Writes the ids of `set`, separated by commas and spaces. */
void hotfix_format_ids(hotfix_set set, char *text, size_t size);

/* Differs between builds whose versions, catalogues or peer records differ. */
uint64_t hotfix_fingerprint(void);

#endif
