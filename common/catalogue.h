/* SPDX-License-Identifier: BSD-3-Clause */
/* The catalogue of fixes. It needs no MPI, so the plugins and the tool share it. */
#ifndef HOTFIX_CATALOGUE_H
#define HOTFIX_CATALOGUE_H

#include "common/fix_set.h"

#include <stddef.h>

enum hotfix_plugin {
    HOTFIX_COLL,
    HOTFIX_OSC,
    HOTFIX_PML,
    HOTFIX_IO,
    HOTFIX_HOOK,
    HOTFIX_PLUGIN_COUNT
};

enum hotfix_scope {
    HOTFIX_LOCAL, /* works beside peers that lack it */
    HOTFIX_PEERS  /* changes what is sent, so every peer must have it */
};

enum hotfix_default {
    HOTFIX_DEFAULT_OBSERVES, /* it repairs only if hotfix_enable says so */
    HOTFIX_DEFAULT_ON
};

/* The ways into Open MPI, from the gentlest to the harshest. */
enum hotfix_way {
    HOTFIX_BY_COMPONENT, /* as a component, or through a stock module's table of functions */
    HOTFIX_BY_TABLE,     /* through a table that libmpi exports */
    HOTFIX_BY_IMPORT,    /* through the imports of libmpi or of a stock component */
    HOTFIX_BY_CALLER     /* through the program's imports of MPI calls */
};

/* What a defect does to a job, from the worst to the mildest. */
enum hotfix_consequence {
    HOTFIX_NO_CONSEQUENCE,
    HOTFIX_WRONG_DATA, /* with no error, so that nobody notices */
    HOTFIX_CRASH,
    HOTFIX_HANG,
    HOTFIX_SPURIOUS_ERROR /* an error from a valid call, or one that goes to the wrong handler */
};

enum {
    HOTFIX_MOST_CONSEQUENCES = HOTFIX_SPURIOUS_ERROR
};

/* "silent wrong data", "crash", "hang" or "spurious error". */
const char *hotfix_consequence_name(enum hotfix_consequence consequence);

struct hotfix_entry {
    const char *id;
    enum hotfix_plugin plugin;
    enum hotfix_scope scope;
    enum hotfix_default by_default;
    const char *releases; /* those that need it; see release.h */
    const char *symptom;  /* one line, which also describes the fix's counter */
    /* The worst comes first, and unused places hold HOTFIX_NO_CONSEQUENCE. */
    enum hotfix_consequence consequences[HOTFIX_MOST_CONSEQUENCES];
    const char *cannot_observe; /* why it cannot detect its case without acting, or NULL */
    const char *cannot_repair;  /* why it only ever detects its case, or NULL */
    enum hotfix_way way;        /* the harshest that it uses */
};

extern const struct hotfix_entry hotfix_catalogue[HOTFIX_COUNT];

struct hotfix_component_name {
    const char *framework, *component;
};

extern const struct hotfix_component_name hotfix_plugin_names[HOTFIX_PLUGIN_COUNT];

hotfix_set hotfix_every_fix(void);
hotfix_set hotfix_fixes_of(enum hotfix_plugin plugin);
hotfix_set hotfix_fixes_with_scope(enum hotfix_scope scope);
hotfix_set hotfix_fixes_that_redirect(void);

/* The fix named by the first `length` characters of `id`, or HOTFIX_COUNT. */
enum hotfix_id hotfix_find(const char *id, size_t length);

/* Room for every id, each with a comma and a space. */
enum {
#define HOTFIX(id, ...) +sizeof #id + 1 // NOLINT(bugprone-macro-parentheses)
    HOTFIX_IDS_SIZE = 0
#include HOTFIX_CATALOGUE
#undef HOTFIX
};

/* Writes the ids of `set`, separated by commas and spaces. Returns `text`. */
char *hotfix_format_ids(hotfix_set set, char text[HOTFIX_IDS_SIZE]);

/* A checksum of the version and of every source file of the plugins. */
uint64_t hotfix_fingerprint(void);

#endif
