/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/install/transaction.h"

#include "tool/install/sharing.h"
#include "tool/install/undo.h"
#include "tool/jobs/job.h"
#include "tool/lib/files.h"
#include "tool/site/log_place.h"
#include "tool/site/own_files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Whatever the admin's umask, jobs of every user must be able to read it, and a group of admins
 * that shares the parent shares this too. */
static bool make_directory(const char *path)
{
    struct stat parent;
    bool is_shared = stat(parent_of(path), &parent) == 0 && (parent.st_mode & S_IWGRP) &&
                     (parent.st_mode & S_ISGID);
    mode_t mask = umask(is_shared ? 002 : 022);
    bool made = mkdir(path, 0777) == 0 || errno == EEXIST;
    umask(mask);
    return made || complain("cannot create %s: %s", path, strerror(errno));
}

/* So that after a power cut the record is no older than what it describes. */
static void flush_directory(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    fsync(descriptor);
    close(descriptor);
}

static bool copy_file(const char *from, const char *to, const char *model)
{
    struct content content = read_file(from);
    if (!content.bytes)
        return complain("cannot read %s: %s", from, strerror(errno));
    return write_file(to, content, model);
}

/* A second name costs no space. */
static bool keep_as(const char *file, const char *name)
{
    if (!remove_file(name))
        return false;
    if (!is_present(file) || link(file, name) == 0)
        return true;
    /* Only root can give the copy to another admin. */
    struct stat status;
    bool keeps_owner = geteuid() == 0 || (stat(file, &status) == 0 && status.st_uid == geteuid());
    return copy_file(file, name, keeps_owner ? file : NULL);
}

static void record_plan(struct record *record, const struct plan *plan, const struct target *target)
{
    record_set(record, RECORD_STATE, "installing");
    record_set(record, RECORD_VERSION, HOTFIX_VERSION);
    record_set(record, RECORD_BUILD, own_build());
    for (size_t i = 0; i < plan->directories.count; i++)
        record_add(record, RECORD_DIRECTORY, plan->directories.items[i]);
    for (size_t i = 0; i < plan->plugins.count; i++)
        record_add(
            record, RECORD_PLUGIN,
            plugin_entry(plan->plugins.items[i], source_of(&plan->files, plan->plugins.items[i])));
    for (size_t i = 0; i < plan->foreign.count; i++)
        record_add(record, RECORD_REPLACED, plan->foreign.items[i]);
    if (plan->comment_in)
        record_add(record, RECORD_COMMENTED, plan->comment_in);
    if (plan->prepend_to)
        record_add(record, RECORD_PREPENDED, plan->prepend_to);
    if (plan->prepend_to && !exists(plan->prepend_to))
        record_add(record, RECORD_CREATED, plan->prepend_to);
    if (plan->log_directory)
        record_add(record, RECORD_DIRECTORY, plan->log_directory);
    if (plan_changes_settings(plan))
        record_add(record, RECORD_CONFIGURED, target->parameter_file);
    if (plan_changes_settings(plan) && !exists(target->parameter_file))
        record_add(record, RECORD_CREATED, target->parameter_file);
}

static bool write_intentions(struct transaction *transaction)
{
    const struct target *target = transaction->target;
    const struct plan *plan = transaction->plan;
    for (int key = 0; key < RECORD_KEY_COUNT; key++)
        append_all(&transaction->record.values[key], transaction->before.values[key]);
    record_plan(&transaction->record, plan, target);
    for (size_t i = 0; i < plan->directories.count; i++)
        if (!make_directory(plan->directories.items[i]))
            return false;
    lock_target(target);
    transaction->record_replaced =
        make_directory(target->store) &&
        keep_as(target->record_file, stored_file(target, STORED_PREVIOUS, "record")) &&
        write_record(target->record_file, &transaction->record);
    flush_directory(target->store);
    return transaction->record_replaced;
}

static bool stage_plugin(const struct transaction *transaction, const char *name)
{
    const struct target *target = transaction->target;
    char *file = installed_file(target, name);
    return keep_versions_alive(target, name) &&
           copy_file(source_of(&transaction->plan->files, name),
                     stored_file(target, STORED_NEXT, name), NULL) &&
           keep_as(file, stored_file(target, STORED_PREVIOUS, name)) &&
           (!contains(transaction->plan->foreign, name) ||
            keep_as(file, stored_file(target, STORED_ORIGINAL, name)));
}

static bool put_settings(const struct transaction *transaction, struct installed_settings settings)
{
    const char *file = transaction->target->parameter_file;
    if (!plan_changes_settings(transaction->plan))
        return true;
    keep_parameter_files_alive(transaction->target, &transaction->record);
    return set_installed_settings(file, settings,
                                  contains(transaction->record.values[RECORD_CREATED], file));
}

bool transaction_apply(struct transaction *transaction)
{
    const struct target *target = transaction->target;
    const struct plan *plan = transaction->plan;
    if (!write_intentions(transaction))
        return false;
    for (size_t i = 0; i < plan->plugins.count; i++)
        if (!stage_plugin(transaction, plan->plugins.items[i]))
            return false;
    for (size_t i = 0; i < plan->obsolete.count; i++)
        if (!keep_versions_alive(target, plan->obsolete.items[i]))
            return false;
    if (interrupted())
        return complain("interrupted");
    /* Before the plugins, so that no job is repaired where the site wants to observe. */
    if ((plan->log_directory && !make_log_directory(plan->log_directory, !target->is_users)) ||
        !put_settings(transaction, plan->settings))
        return false;
    /* Now, because a roll-back must not fail for it, and another admin may not link to them. */
    for (size_t i = 0; i < plan->plugins.count; i++)
        keep_alive(target, stored_file(target, STORED_NEXT, plan->plugins.items[i]),
                   plan->plugins.items[i]);

    /* Nothing slow comes between these: a process that gets two builds runs without the later. */
    for (; transaction->plugins_placed < plan->plugins.count; transaction->plugins_placed++) {
        const char *name = plan->plugins.items[transaction->plugins_placed];
        if (!move_file(stored_file(target, STORED_NEXT, name), installed_file(target, name)))
            return false;
    }
    flush_directory(target->directory);
    keep_parameter_files_alive(target, &transaction->record);
    return (!plan->comment_in || comment_out_search_path(plan->comment_in)) &&
           (!plan->prepend_to || prepend_search_path(plan->prepend_to));
}

bool transaction_commit(struct transaction *transaction)
{
    const struct target *target = transaction->target;
    struct list obsolete = transaction->plan->obsolete;
    struct record final = transaction->record;
    if (!undo_plugins(target, &final, obsolete, UNDO_QUIETLY))
        return false;
    for (size_t i = 0; i < obsolete.count; i++)
        remove_file(stored_file(target, STORED_PREVIOUS, obsolete.items[i]));
    final.values[RECORD_PLUGIN] = (struct list){0};
    struct list names = transaction->plan->files.names;
    for (size_t i = 0; i < names.count; i++) {
        const char *entry = plugin_entry(names.items[i], installed_file(target, names.items[i]));
        if (!entry)
            return complain("cannot read %s back: %s", names.items[i], strerror(errno));
        record_add(&final, RECORD_PLUGIN, entry);
    }
    record_set(&final, RECORD_STATE, "installed");
    return write_record(target->record_file, &final);
}

/* Only renames the plugins that were there and the record, which works on a full disk. */
static bool return_to_earlier_install(struct transaction *transaction)
{
    const struct target *target = transaction->target;
    const struct plan *plan = transaction->plan;
    struct record edits = {.values[RECORD_CREATED] = transaction->record.values[RECORD_CREATED]};
    struct list added = {0};
    bool undone = true;
    for (size_t i = 0; i < plan->plugins.count; i++) {
        const char *name = plan->plugins.items[i];
        char *previous = stored_file(target, STORED_PREVIOUS, name);
        if (i < transaction->plugins_placed && exists(previous))
            undone &= move_file(previous, installed_file(target, name));
        else if (i < transaction->plugins_placed)
            append(&added, name);
        remove_file(stored_file(target, STORED_NEXT, name));
    }
    if (plan->comment_in)
        record_add(&edits, RECORD_COMMENTED, plan->comment_in);
    if (plan->prepend_to)
        record_add(&edits, RECORD_PREPENDED, plan->prepend_to);
    if (plan->log_directory)
        rmdir(plan->log_directory);
    return undone && undo_plugins(target, &transaction->record, added, UNDO_QUIETLY) &&
           put_settings(transaction, plan->settings_before) &&
           undo_edits(target, &edits, UNDO_QUIETLY) &&
           (!transaction->record_replaced ||
            move_file(stored_file(target, STORED_PREVIOUS, "record"), target->record_file));
}

bool transaction_roll_back(struct transaction *transaction)
{
    if (record_get(&transaction->before, RECORD_STATE))
        return return_to_earlier_install(transaction);
    return undo_everything(transaction->target, &transaction->record, UNDO_QUIETLY);
}
