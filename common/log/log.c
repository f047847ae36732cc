/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/log/log.h"

#include "common/fix.h"
#include "common/host/launch.h"
#include "common/host/runtime.h"
#include "common/lib/checksum.h"
#include "common/log/identity.h"
#include "common/log/writer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <syslog.h>
#include <unistd.h>

/* The most bytes that a name, and a path or a shape, take in a line. */
enum {
    SHORT_TEXT = 128,
    LONG_TEXT = 1400
};

struct hotfix_log {
    struct hotfix_log_writer writer;
    struct hotfix_line job; /* the fields that all lines of this process have */
    atomic_bool has_job, has_event[HOTFIX_COUNT][HOTFIX_FINDING_COUNT], has_complained;
};

/* The program may change its working directory later. */
static bool make_absolute(const char *path, char absolute[PATH_MAX])
{
    char here[PATH_MAX] = "";
    if (path[0] != '/' && !getcwd(here, sizeof here))
        return false;
    errno = ENAMETOOLONG;
    return snprintf(absolute, PATH_MAX, "%s%s%s", here, here[0] ? "/" : "", path) < PATH_MAX;
}

static void complain(const char *place, int error)
{
    hotfix_say_once("hotfix_log: cannot write to %s: %s. The job goes on.", place,
                    error == ETIMEDOUT ? "it does not answer" : strerror(error));
}

/* This is done at the start, before the user can rebuild the program or it can change its
 * environment. */
static void describe_job(struct hotfix_line *line, uint64_t run)
{
    char executable[PATH_MAX] = "";
    (void)!readlink("/proc/self/exe", executable, sizeof executable - 1);
    hotfix_line_add(line, ",\"run\":\"%016" PRIx64 "\"", run);
    hotfix_line_add_text(line, "job", hotfix_scheduler_job(), SHORT_TEXT);
    hotfix_line_add(line, ",\"uid\":%u", geteuid());
    /* The name is not looked up, since that may wait for a directory server. */
    hotfix_line_add_text(line, "user", getenv("USER"), SHORT_TEXT);
    hotfix_line_add_text(line, "executable", executable, LONG_TEXT);
    hotfix_line_add_text(line, "node", hotfix_hostname(), SHORT_TEXT);
    hotfix_line_add(line, ",\"ranks\":%d,\"ompi\":\"%d.%d.%d\"", hotfix_launch().ranks,
                    hotfix->release.major, hotfix->release.minor, hotfix->release.patch);
    hotfix_line_add(line, ",\"version\":\"%s\",\"build\":\"%016" PRIx64 "\"", HOTFIX_VERSION,
                    hotfix_fingerprint());
}

void hotfix_log_open(void)
{
    const char *place = hotfix->log_place;
    if (hotfix->log || !place || !place[0])
        return;
    struct hotfix_log *log = calloc(1, sizeof *log);
    if (!log ||
        (strcasecmp(place, "syslog") != 0 && !make_absolute(place, log->writer.directory))) {
        complain(place, errno);
        free(log);
        return;
    }
    snprintf(log->writer.session_directory, sizeof log->writer.session_directory, "%s",
             hotfix_launch().session_directory);
    log->writer.run = hotfix_run_name();
    log->writer.started = time(NULL);
    describe_job(&log->job, log->writer.run);
    hotfix->log = log;
}

/* `fix` is "" for the line of the job itself. Returns NULL if memory is short. */
static struct hotfix_log_entry *new_entry(const char *fix, int priority, bool repairs)
{
    struct hotfix_log_entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        return NULL;
    entry->writer = &hotfix->log->writer;
    entry->priority = LOG_USER | priority;
    entry->name = hotfix_checksum(entry->writer->run + (uint64_t)priority, fix, strlen(fix));
    char now[sizeof "2000-01-01T00:00:00Z"] = "";
    strftime(now, sizeof now, "%Y-%m-%dT%H:%M:%SZ",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    hotfix_line_add(&entry->line, "{\"%s\":%d,\"time\":\"%s\"%s,\"mode\":\"%s\"", HOTFIX_LOG_KEY,
                    HOTFIX_LOG_FORMAT, now, hotfix->log->job.text, repairs ? "repair" : "observe");
    return entry;
}

static void submit(struct hotfix_log_entry *entry)
{
    struct hotfix_log *log = hotfix->log;
    int error = entry ? hotfix_log_write(entry) : ENOMEM;
    if (error && !atomic_exchange(&log->has_complained, true))
        complain(log->writer.directory[0] ? log->writer.directory : "syslog", error);
}

/* In a directory the nodes can see each other's line, so each may try, and a job counts whichever
 * of its nodes have the plugins. In syslog they cannot. */
static bool announces_job(void)
{
    if (hotfix->log->writer.directory[0])
        return hotfix_launch().is_first_on_node;
    return hotfix_runtime_self().vpid == 0 && !hotfix_is_spawned();
}

void hotfix_log_job(void)
{
    /* A job that no fix watches must not pass for a healthy one. */
    if (!hotfix->log || hotfix_is_empty(hotfix_union(hotfix->on, hotfix->observed)) ||
        !announces_job() || atomic_exchange(&hotfix->log->has_job, true))
        return;
    submit(new_entry("", LOG_INFO, !hotfix_is_empty(hotfix->on)));
}

void hotfix_log_event(enum hotfix_id fix, enum hotfix_finding finding, const char *call,
                      const char *shape)
{
    if (!hotfix->log || atomic_exchange(&hotfix->log->has_event[fix][finding], true))
        return;
    const struct hotfix_entry *known = &hotfix_catalogue[fix];
    bool is_hit = finding == HOTFIX_HIT;
    struct hotfix_log_entry *entry =
        new_entry(known->id, is_hit ? LOG_WARNING : LOG_NOTICE,
                  strcmp(hotfix_condition_of(fix).state, "active") == 0);
    if (entry) {
        struct hotfix_line *line = &entry->line;
        hotfix_line_add(line, ",\"fix\":\"%s\",\"level\":\"%s\",\"consequence\":\"%s\",\"rank\":%u",
                        known->id, is_hit ? "hit" : "exposed",
                        hotfix_consequence_name(known->consequences[0]),
                        hotfix_runtime_self().vpid);
        hotfix_line_add_text(line, "call", call, SHORT_TEXT);
        hotfix_line_add_text(line, "shape", shape, LONG_TEXT);
        if (hotfix_find_caller(&entry->caller)) {
            hotfix_line_add_text(line, "object", entry->caller.object, LONG_TEXT);
            hotfix_line_add(line, ",\"offset\":\"0x%" PRIxPTR "\"", entry->caller.offset);
        }
    }
    submit(entry);
}
