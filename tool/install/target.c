/* SPDX-License-Identifier: BSD-3-Clause */
#include "tool/install/target.h"

#include "tool/jobs/job.h"
#include "tool/lib/files.h"
#include "tool/site/search_path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <unistd.h>

enum {
    QUIET_MILLISECONDS = 100,
    SECONDS_TO_FIND_QUIET = 3
};

struct target target_of(const struct ompi *ompi, bool is_users)
{
    const char *directory = is_users ? user_component_directory() : ompi->components;
    if (directory[0] != '/' || after_prefix(directory, "/.openmpi/"))
        fail(EXIT_FAILURE, "cannot use %s: HOME must be an absolute path", directory);
    const char *store = text_of("%s/ompi-hotfix", directory);
    const char *parameter_file = is_users ? text_of("%s/mca-params.conf", parent_of(directory))
                                          : text_of("%s/openmpi-mca-params.conf", ompi->sysconfdir);
    return (struct target){.directory = directory,
                           .store = store,
                           .record_file = text_of("%s/record", store),
                           .leftovers_file = text_of("%s/leftovers", store),
                           .parameter_file = parameter_file,
                           .is_users = is_users};
}

char *installed_file(const struct target *target, const char *name)
{
    return text_of("%s/%s", target->directory, name);
}

char *stored_file(const struct target *target, enum stored kind, const char *name)
{
    static const char *const kinds[] = {
        [STORED_NEXT] = "next", [STORED_PREVIOUS] = "previous", [STORED_ORIGINAL] = "original"};
    return text_of("%s/%s-%s", target->store, kinds[kind], name);
}

bool is_as_recorded(const struct target *target, const struct record *record, const char *name)
{
    return contains(record->values[RECORD_PLUGIN],
                    plugin_entry(name, installed_file(target, name)));
}

const char *why_unwritable(const char *directory)
{
    while (!exists(directory) && errno == ENOENT)
        directory = parent_of(directory);
    if (faccessat(AT_FDCWD, directory, W_OK | X_OK, AT_EACCESS) == 0)
        return NULL;
    return text_of("cannot write to %s: %s", directory, strerror(errno));
}

void lock_target(const struct target *target)
{
    static int held = -1;
    if (held >= 0)
        return;
    held = open(target->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* Any other error means a file system without such locks. */
    if (held < 0 || flock(held, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return;
    complain("waiting for another ompi-hotfix to finish with %s", target->directory);
    while (flock(held, LOCK_EX | LOCK_NB) != 0 && !interrupted())
        pause_briefly();
    end_if_interrupted();
}

/* How the events change the number of processes that have the directory itself open. */
static int count_readers(int events, int readers)
{
    _Alignas(struct inotify_event) char buffer[PIPE_BUF];
    ssize_t size = read(events, buffer, sizeof buffer);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(buffer + at);
        if (event->len == 0 && (event->mask & IN_OPEN))
            readers++;
        else if (event->len == 0 && readers > 0)
            readers--;
        at += (ssize_t)(sizeof *event + event->len);
    }
    return readers;
}

/* A starting process lists the directory and then looks at each name. One that has gone in
 * between costs it every component there. */
void await_quiet(const struct target *target)
{
    static struct pollfd events = {-1, POLLIN, 0};
    static int readers;
    /* Closing it takes milliseconds, which would spoil the moment. */
    if (events.fd < 0)
        events.fd = inotify_init1(IN_CLOEXEC);
    if (inotify_add_watch(events.fd, target->directory, IN_OPEN | IN_CLOSE_NOWRITE) < 0)
        return;
    for (double deadline = seconds_now() + SECONDS_TO_FIND_QUIET; seconds_now() < deadline;) {
        if (poll(&events, 1, QUIET_MILLISECONDS) > 0)
            readers = count_readers(events.fd, readers);
        else if (readers == 0)
            return;
    }
}
