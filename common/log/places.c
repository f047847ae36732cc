/* SPDX-License-Identifier: BSD-3-Clause */
/* Each line gets a file of its own, and a job writes only to a file that it has just created. So
 * nothing that another user has put in the directory can redirect a line, and nothing relies on
 * appending, which is not atomic on NFS. */
#include "common/log/places.h"

#include "common/lib/checksum.h"
#include "common/lib/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    /* Every node tries the same few names for an entry, and after those, names of its own. */
    SHARED_NAMES = 8,
    NAMES = 16,
    CLOCK_SKEW_SECONDS = 3600,
    LOOKS_AT_EMPTY_FILE = 25,
    MICROSECONDS_BETWEEN_LOOKS = 20000
};

/* Anything else under the name was planted, or is left from an earlier job of the same name. */
static bool is_from_this_job(const struct stat *details, const struct hotfix_log_writer *writer)
{
    return S_ISREG(details->st_mode) && details->st_uid == geteuid() && details->st_nlink == 1 &&
           details->st_mtime > writer->started - CLOCK_SKEW_SECONDS;
}

/* An empty file is one that another node is about to fill, unless that node was killed. */
static bool holds_entry(const char *path, const struct hotfix_log_writer *writer)
{
    for (int look = 0; look < LOOKS_AT_EMPTY_FILE; look++) {
        struct stat details;
        /* NFS answers stat from its cache, but asks the server when a file is opened. */
        int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
        if (file < 0 || fstat(file, &details) != 0 || !is_from_this_job(&details, writer))
            return false;
        if (details.st_size > 0)
            return true;
        close(file);
        usleep(MICROSECONDS_BETWEEN_LOOKS);
    }
    return false;
}

static int write_whole(int file, const char *text, size_t length)
{
    while (length > 0) {
        ssize_t written = write(file, text, length);
        if (written < 0)
            return errno;
        text += written;
        length -= (size_t)written;
    }
    /* NFS reports a full disk only now. */
    return close(file) == 0 ? 0 : errno;
}

int hotfix_store_in_directory(const struct hotfix_log_entry *entry)
{
    for (int attempt = 0; attempt < NAMES; attempt++) {
        char path[PATH_MAX + 32];
        uint64_t salt = attempt < SHARED_NAMES ? (uint64_t)attempt : nanoseconds_now();
        snprintf(path, sizeof path, "%s/%016" PRIx64 ".jsonl", entry->writer->directory,
                 hotfix_checksum(entry->name, &salt, sizeof salt));
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
        if (file >= 0) {
            int error = write_whole(file, entry->line.text, entry->line.length);
            if (error)
                unlink(path);
            return error;
        }
        if (errno != EEXIST)
            return errno;
        if (holds_entry(path, entry->writer))
            return 0;
    }
    return EEXIST;
}

/* syslog() would share its name, mask and connection with the program's own use of it. */
int hotfix_send_to_syslog(const struct hotfix_log_entry *entry)
{
    static const struct sockaddr_un daemon = {AF_UNIX, "/dev/log"};
    static const int types[] = {SOCK_DGRAM, SOCK_STREAM};
    char message[HOTFIX_LOG_LINE_SIZE + 32];
    int length = snprintf(message, sizeof message, "<%d>%s: %s", entry->priority, HOTFIX_SYSLOG_TAG,
                          entry->line.text);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        int link = socket(AF_UNIX, types[i], 0);
        if (link >= 0 && connect(link, (const struct sockaddr *)&daemon, sizeof daemon) == 0)
            return write_whole(link, message, (size_t)length);
        if (errno != EPROTOTYPE)
            break;
    }
    return errno;
}
