/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/install/undo.h"

#include "tool/install/sharing.h"
#include "tool/lib/files.h"
#include "tool/site/parameter_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Says what is to be done, and returns whether to do it. */
static bool announce(enum undo_mode mode, const char *action, const char *path)
{
    if (mode != UNDO_QUIETLY)
        printf("%s%s %s\n", mode == UNDO_DRY_RUN ? "would " : "", action, path);
    return mode != UNDO_DRY_RUN;
}

/* Sorts out a plugin whose name stays, or adds it to `doomed`. */
static bool undo_plugin(const struct target *target, const struct record *record, const char *name,
                        enum undo_mode mode, struct list *doomed)
{
    char *file = installed_file(target, name);
    char *original = stored_file(target, STORED_ORIGINAL, name);
    if (!is_present(file))
        return true;
    if (exists(original) && is_as_recorded(target, record, name))
        return !announce(mode, "restore", file) || move_file(original, file);
    if (!is_as_recorded(target, record, name))
        announce(mode, "keep, since install did not write it:", file);
    else if (!contains(record->values[RECORD_REPLACED], name) &&
             announce(mode, target->is_shared ? "mask" : "remove", file))
        append(doomed, name);
    return true;
}

static bool remove_plugins(const struct target *target, struct list names)
{
    bool removed = true;
    if (names.count && !target->is_shared)
        await_quiet(target);
    for (size_t i = 0; i < names.count; i++)
        removed &= target->is_shared ? mask_plugin(target, names.items[i])
                                     : remove_file(installed_file(target, names.items[i]));
    return removed;
}

bool undo_plugins(const struct target *target, const struct record *record, struct list names,
                  enum undo_mode mode)
{
    struct list doomed = {0};
    bool undone = true;
    for (size_t i = 0; i < names.count; i++)
        undone &= undo_plugin(target, record, names.items[i], mode, &doomed);
    if (doomed.count && target->is_shared && !note_leftovers(target, record))
        return false;
    return remove_plugins(target, doomed) && undone;
}

bool undo_some_plugins(const struct target *target, const struct record *record, struct list names,
                       enum undo_mode mode)
{
    if (!undo_plugins(target, record, names, mode))
        return false;
    if (mode == UNDO_DRY_RUN)
        return true;
    struct record rest = *record;
    struct list entries = record->values[RECORD_PLUGIN];
    rest.values[RECORD_PLUGIN] = (struct list){0};
    for (size_t i = 0; i < entries.count; i++)
        if (!contains(names, strchr(entries.items[i], ' ') + 1))
            record_add(&rest, RECORD_PLUGIN, entries.items[i]);
    for (size_t i = 0; i < names.count; i++)
        remove_file(stored_file(target, STORED_PREVIOUS, names.items[i]));
    return write_record(target->record_file, &rest);
}

bool undo_edits(const struct target *target, const struct record *record, enum undo_mode mode)
{
    bool undone = true;
    if (mode != UNDO_DRY_RUN)
        keep_parameter_files_alive(target, record);
    struct list files = record->values[RECORD_COMMENTED];
    for (size_t i = 0; i < files.count; i++)
        if (announce(mode, "restore mca_base_component_path in", files.items[i]))
            undone &= uncomment_search_path(files.items[i]);
    files = record->values[RECORD_CONFIGURED];
    for (size_t i = 0; i < files.count; i++)
        if (announce(mode, "take our mode and log out of", files.items[i]))
            undone &=
                set_installed_settings(files.items[i], (struct installed_settings){false, ""},
                                       contains(record->values[RECORD_CREATED], files.items[i]));
    files = record->values[RECORD_PREPENDED];
    for (size_t i = 0; i < files.count; i++)
        if (announce(mode, "take our search path out of", files.items[i]))
            undone &= remove_prepended_search_path(
                files.items[i], contains(record->values[RECORD_CREATED], files.items[i]));
    return undone;
}

static bool remove_record(const struct target *target, const struct record *record)
{
    struct list names = recorded_plugins(record);
    bool emptied = remove_file(draft_of(target->record_file)) &&
                   remove_file(stored_file(target, STORED_PREVIOUS, "record"));
    for (size_t i = 0; i < names.count; i++)
        for (enum stored kind = STORED_NEXT; kind <= STORED_ORIGINAL; kind++)
            emptied &= remove_file(stored_file(target, kind, names.items[i]));
    return emptied && remove_file(target->record_file);
}

/* One that has gained other files stays. */
static bool remove_directory(const char *path)
{
    return rmdir(path) == 0 || errno == ENOENT || errno == ENOTEMPTY || errno == EEXIST ||
           complain("cannot remove %s: %s", path, strerror(errno));
}

static bool remove_kept_files(const struct target *target)
{
    struct list files = kept_files(target);
    bool removed = true;
    for (size_t i = 0; i < files.count; i++)
        removed &= remove_file(files.items[i]);
    return removed;
}

static bool remove_masks(const struct target *target, struct list names, enum undo_mode mode)
{
    struct list masks = {0};
    for (size_t i = 0; i < names.count; i++) {
        char *file = installed_file(target, names.items[i]);
        if (is_masked(file) && announce(mode, "remove", file))
            append(&masks, names.items[i]);
    }
    return remove_plugins(target, masks);
}

static bool remove_store(const struct target *target, const struct record *record)
{
    if (!remove_file(draft_of(target->leftovers_file)) || !remove_file(target->leftovers_file) ||
        !remove_record(target, record))
        return false;
    await_quiet(target);
    return remove_directory(target->store);
}

static bool remove_leftovers(const struct target *target, const struct record *record,
                             enum undo_mode mode)
{
    struct record leftovers;
    const char *damage = read_leftovers(target, record, &leftovers);
    if (damage)
        return complain("%s", damage);
    if (!remove_masks(target, recorded_plugins(&leftovers), mode) ||
        (announce(mode, "remove", target->store) && !remove_store(target, &leftovers)))
        return false;
    struct list created = leftovers.values[RECORD_DIRECTORY];
    for (size_t i = created.count; i-- > 0;)
        if (announce(mode, "remove, if empty,", created.items[i]) &&
            !remove_directory(created.items[i]))
            return false;
    return true;
}

bool undo_everything(const struct target *target, const struct record *record, enum undo_mode mode)
{
    /* Removing the plugins first frees the space that the edits need. */
    if (!undo_plugins(target, record, recorded_plugins(record), mode) ||
        (!target->is_shared && mode != UNDO_DRY_RUN && !remove_kept_files(target)) ||
        !undo_edits(target, record, mode))
        return false;
    if (!target->is_shared)
        return remove_leftovers(target, record, mode);
    return !exists(target->store) || !announce(mode, "keep the old files in", target->store) ||
           (note_leftovers(target, record) && remove_record(target, record));
}
