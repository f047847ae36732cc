#include "tool/undo.h"

#include "tool/files.h"
#include "tool/parameter_file.h"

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

/* Sorts out a plugin whose name stays, or adds its file to `doomed`. */
static bool undo_plugin(const struct target *target, const struct record *record, const char *name,
                        enum undo_mode mode, struct list *doomed)
{
    char *file = installed_file(target, name);
    char *original = stored_file(target, STORED_ORIGINAL, name);
    if (!exists(file))
        return true;
    if (exists(original) && is_as_recorded(target, record, name))
        return !announce(mode, "restore", file) || move_file(original, file);
    if (!is_as_recorded(target, record, name))
        announce(mode, "keep, since install did not write it:", file);
    else if (!contains(record->values[RECORD_REPLACED], name) && announce(mode, "remove", file))
        append(doomed, file);
    return true;
}

bool undo_plugins(const struct target *target, const struct record *record, struct list names,
                  enum undo_mode mode)
{
    struct list doomed = {0};
    bool undone = true;
    for (size_t i = 0; i < names.count; i++)
        undone &= undo_plugin(target, record, names.items[i], mode, &doomed);
    if (doomed.count)
        await_quiet(target);
    for (size_t i = 0; i < doomed.count; i++)
        undone &= remove_file(doomed.items[i]);
    return undone;
}

bool undo_edits(const struct record *record, enum undo_mode mode)
{
    bool undone = true;
    struct list files = record->values[RECORD_COMMENTED];
    for (size_t i = 0; i < files.count; i++)
        if (announce(mode, "restore mca_base_component_path in", files.items[i]))
            undone &= uncomment_search_path(files.items[i]);
    files = record->values[RECORD_PREPENDED];
    for (size_t i = 0; i < files.count; i++)
        if (announce(mode, "take our search path out of", files.items[i]))
            undone &= remove_prepended_search_path(
                files.items[i], contains(record->values[RECORD_CREATED], files.items[i]));
    return undone;
}

static bool empty_store(const struct target *target, const struct record *record)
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

bool undo_everything(const struct target *target, const struct record *record, enum undo_mode mode)
{
    /* Removing the plugins first frees the space that the edits need. */
    if (!undo_plugins(target, record, recorded_plugins(record), mode) || !undo_edits(record, mode))
        return false;
    if (announce(mode, "remove", target->store)) {
        if (!empty_store(target, record))
            return false;
        await_quiet(target);
        if (!remove_directory(target->store))
            return false;
    }
    struct list created = record->values[RECORD_DIRECTORY];
    for (size_t i = created.count; i-- > 0;)
        if (announce(mode, "remove, if empty,", created.items[i]) &&
            !remove_directory(created.items[i]))
            return false;
    return true;
}
