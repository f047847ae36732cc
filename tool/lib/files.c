/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/lib/files.h"

#include "tool/lib/support.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

struct content read_descriptor(int descriptor)
{
    struct content content = {0};
    size_t capacity = 0;
    for (;;) {
        if (content.size + 1 >= capacity) {
            capacity = 2 * capacity + BUFSIZ;
            content.bytes = resized(content.bytes, capacity, 1);
        }
        ssize_t length =
            read(descriptor, content.bytes + content.size, capacity - content.size - 1);
        if (length == 0)
            break;
        if (length < 0 && errno != EINTR) {
            free(content.bytes);
            return (struct content){0};
        }
        content.size += length > 0 ? (size_t)length : 0;
    }
    content.bytes[content.size] = '\0';
    return content;
}

struct content read_file(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return (struct content){0};
    struct content content = read_descriptor(descriptor);
    close(descriptor);
    return content;
}

bool same_content(struct content a, struct content b)
{
    return a.bytes && b.bytes && a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool same_file(const char *a, const char *b)
{
    return same_text(a, b) || same_text(realpath(a, NULL), realpath(b, NULL));
}

char *parent_of(const char *path)
{
    return dirname(text_of("%s", path));
}

const char *temporary_directory(void)
{
    const char *named = getenv("TMPDIR");
    return named && named[0] == '/' ? named : "/tmp";
}

/* Access lists and security labels. The file system or the user's rights may not allow them. */
static void copy_attributes(const char *model, int descriptor)
{
    static char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX];
    ssize_t end = listxattr(model, names, sizeof names);
    for (const char *name = names; name - names < end; name += strlen(name) + 1) {
        ssize_t size = getxattr(model, name, value, sizeof value);
        if (size >= 0)
            fsetxattr(descriptor, name, value, (size_t)size, 0);
    }
}

static bool set_permissions(int descriptor, const char *model)
{
    struct stat wanted, found;
    if (!model)
        return fchmod(descriptor, 0644) == 0;
    if (stat(model, &wanted) != 0 || fstat(descriptor, &found) != 0)
        return false;
    bool same_owner = wanted.st_uid == found.st_uid && wanted.st_gid == found.st_gid;
    if (!same_owner && fchown(descriptor, wanted.st_uid, wanted.st_gid) != 0)
        return false;
    copy_attributes(model, descriptor);
    return fchmod(descriptor, wanted.st_mode & ALLPERMS) == 0;
}

static bool write_all(int descriptor, struct content content)
{
    for (size_t done = 0; done < content.size;) {
        ssize_t length = write(descriptor, content.bytes + done, content.size - done);
        if (length < 0 && errno != EINTR)
            return false;
        done += length > 0 ? (size_t)length : 0;
    }
    return true;
}

bool write_file(const char *path, struct content content, const char *model)
{
    if (!remove_file(path))
        return false;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return complain("cannot create %s: %s", path, strerror(errno));
    bool written = write_all(descriptor, content) && set_permissions(descriptor, model) &&
                   fsync(descriptor) == 0;
    int error = errno;
    if (close(descriptor) != 0 && written) {
        written = false;
        error = errno;
    }
    if (written)
        return true;
    unlink(path);
    return complain("cannot write %s: %s", path, strerror(error));
}

char *draft_of(const char *path)
{
    return text_of("%s.ompi-hotfix-draft", path);
}

bool replace_file(const char *path, struct content content, const char *model)
{
    char *draft = draft_of(path);
    if (!write_file(draft, content, model))
        return false;
    if (move_file(draft, path))
        return true;
    unlink(draft);
    return false;
}

bool move_file(const char *from, const char *to)
{
    return rename(from, to) == 0 || complain("cannot replace %s: %s", to, strerror(errno));
}

bool remove_file(const char *path)
{
    return !exists(path) || unlink(path) == 0 ||
           complain("cannot remove %s: %s", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    enum {
        OPEN_DIRECTORIES = 16
    };
    nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}
