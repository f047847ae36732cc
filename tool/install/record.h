/* SPDX-License-Identifier: BSD-3-Clause */
/* The record of what `install` changed. It is written before each change is made, so it may name
 * one that never happened. docs/admin-guide.md gives the format. */
#ifndef TOOL_RECORD_H
#define TOOL_RECORD_H

#include "tool/lib/support.h"

enum record_key {
    RECORD_STATE,      /* "installing" or "installed" */
    RECORD_VERSION,    /* of ompi-hotfix */
    RECORD_BUILD,      /* its fingerprint */
    RECORD_DIRECTORY,  /* was created; parents come first */
    RECORD_PLUGIN,     /* "CHECKSUM NAME": a file that we put into the component directory */
    RECORD_REPLACED,   /* a file of that name was there, and is kept */
    RECORD_COMMENTED,  /* a parameter file whose search path we commented out */
    RECORD_PREPENDED,  /* one to which we added ours */
    RECORD_CONFIGURED, /* one to which we added the mode or the log */
    RECORD_CREATED,    /* one that did not exist before that */
    RECORD_KEY_COUNT
};

struct record {
    struct list values[RECORD_KEY_COUNT];
};

/* An empty record if there is no such file. Returns what is wrong with it, or NULL. */
const char *read_record(const char *path, struct record *record);

bool write_record(const char *path, const struct record *record);

/* Adds a value unless it is there. */
void record_add(struct record *record, enum record_key key, const char *value);

/* Makes it the key's only value. */
void record_set(struct record *record, enum record_key key, const char *value);

/* The first value, or NULL. */
const char *record_get(const struct record *record, enum record_key key);

/* The value of RECORD_PLUGIN for a file of this name with the content of `path`, or NULL if that
 * cannot be read. */
char *plugin_entry(const char *name, const char *path);

struct list recorded_plugins(const struct record *record);

#endif
