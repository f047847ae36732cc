/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/install/sharing.h"

#include "tool/lib/files.h"
#include "tool/site/own_files.h"

#include <dirent.h>
#include <errno.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#define KEPT_PREFIX "kept-"
#define MASK "/dev/null"

static bool is_on_local_disk(const char *directory)
{
    enum {
        XFS_MAGIC = 0x58465342, /* RHEL 7's headers lack it */
        ZFS_MAGIC = 0x2fc12fc1
    };
    static const uint32_t local[] = {
        EXT4_SUPER_MAGIC, XFS_MAGIC,   BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
        ZFS_MAGIC,        TMPFS_MAGIC, RAMFS_MAGIC,       OVERLAYFS_SUPER_MAGIC};
    struct statfs system;
    while (statfs(directory, &system) != 0) {
        if (errno != ENOENT)
            return false;
        directory = parent_of(directory);
    }
    for (size_t i = 0; i < COUNT_OF(local); i++)
        if ((uint32_t)system.f_type == local[i])
            return true;
    return false;
}

/* The list of exports would be no help in a chroot, where node images are kept up. */
static bool serves_nfs(void)
{
    const char *statistics = read_file("/proc/net/rpc/nfsd").bytes;
    const char *threads = statistics ? line_after(statistics, "th ") : NULL;
    return threads && strtol(threads, NULL, 10) > 0;
}

bool may_be_shared(const struct target *target)
{
    return !is_on_local_disk(target->directory) || serves_nfs() || exists(target->leftovers_file);
}

/* While that name lasts, no other file has the inode's number. */
bool keep_alive(const struct target *target, const char *file, const char *name)
{
    struct stat status;
    if (lstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    char *kept = text_of("%s/" KEPT_PREFIX "%ju-%s", target->store, (uintmax_t)status.st_ino, name);
    return exists(kept) || link(file, kept) == 0;
}

bool keep_versions_alive(const struct target *target, const char *name)
{
    const char *files[] = {installed_file(target, name), stored_file(target, STORED_PREVIOUS, name),
                           stored_file(target, STORED_ORIGINAL, name)};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (!keep_alive(target, files[i], name) && target->is_shared)
            return complain("cannot make a hard link to keep %s for jobs on other nodes: %s. If "
                            "its owner cannot either, run \"ompi-hotfix uninstall --purge\" while "
                            "no job has the plugins.",
                            files[i], strerror(errno));
    return true;
}

void keep_own_plugins_alive(const struct target *target)
{
    for (int plugin = 0; plugin < HOTFIX_PLUGIN_COUNT && target->is_shared; plugin++)
        keep_alive(target, text_of("%s/%s", plugin_directory(), plugin_file(plugin)),
                   plugin_file(plugin));
}

void keep_parameter_files_alive(const struct target *target, const struct record *record)
{
    struct list files = {0};
    append_all(&files, record->values[RECORD_COMMENTED]);
    append_all(&files, record->values[RECORD_PREPENDED]);
    append_all(&files, record->values[RECORD_CONFIGURED]);
    for (size_t i = 0; i < files.count && target->is_shared; i++) {
        char *file = realpath(files.items[i], NULL);
        if (file)
            keep_alive(target, file, "parameters");
    }
}

struct list kept_files(const struct target *target)
{
    struct list files = {0};
    struct dirent **entries;
    int count = scandir(target->store, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++)
        if (after_prefix(entries[i]->d_name, KEPT_PREFIX))
            append(&files, text_of("%s/%s", target->store, entries[i]->d_name));
    return files;
}

bool mask_plugin(const struct target *target, const char *name)
{
    char *next = stored_file(target, STORED_NEXT, name);
    return remove_file(next) &&
           (symlink(MASK, next) == 0 || complain("cannot create %s: %s", next, strerror(errno))) &&
           move_file(next, installed_file(target, name));
}

bool is_masked(const char *file)
{
    char text[sizeof MASK + 1] = "";
    return readlink(file, text, sizeof MASK) > 0 && same_text(text, MASK);
}

bool is_present(const char *file)
{
    return exists(file) && !is_masked(file);
}

const char *read_leftovers(const struct target *target, const struct record *record,
                           struct record *leftovers)
{
    static const enum record_key keys[] = {RECORD_DIRECTORY, RECORD_PLUGIN};
    const char *damage = read_record(target->leftovers_file, leftovers);
    for (size_t key = 0; key < COUNT_OF(keys); key++)
        for (size_t i = 0; i < record->values[keys[key]].count; i++)
            record_add(leftovers, keys[key], record->values[keys[key]].items[i]);
    record_set(leftovers, RECORD_STATE, "installed");
    return damage;
}

bool note_leftovers(const struct target *target, const struct record *record)
{
    struct record leftovers;
    const char *damage = read_leftovers(target, record, &leftovers);
    return damage ? complain("%s", damage) : write_record(target->leftovers_file, &leftovers);
}
