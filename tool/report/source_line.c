/* SPDX-License-Identifier: BSD-3-Clause */
/* The path and the file behind it are a user's, and the reader is often root. So a child process
 * opens the file as that user, and addr2line gets the open file and never runs as root. */
#include "tool/report/source_line.h"

#include "common/lib/clock.h"
#include "tool/lib/files.h"
#include "tool/lib/support.h"

#include <fcntl.h>
#include <grp.h>
#include <link.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_LOOKUPS = 100,
    MOST_SECONDS = 20, /* for all of them together */
    NOBODY = 65534
};

/* The exit statuses of the child, which differ from addr2line's own. */
enum {
    IS_UNREADABLE = 100,
    HAS_CHANGED,
    LACKS_ADDR2LINE
};

/* Root stays the real user, for now. */
static bool act_as(uid_t user)
{
    const struct passwd *account = getpwuid(user);
    gid_t group = account ? account->pw_gid : NOBODY;
    return (account ? initgroups(account->pw_name, group) : setgroups(0, NULL)) == 0 &&
           setegid(group) == 0 && seteuid(user) == 0;
}

static bool give_up_root(uid_t user)
{
    return seteuid(0) == 0 && setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(user) == 0;
}

/* Opening a device can set it off, so the file's type is checked on a descriptor that opens
 * nothing. */
static int open_regular_file(const char *path, struct stat *details)
{
    int name = open(path, O_PATH | O_CLOEXEC);
    if (name < 0 || fstat(name, details) != 0 || !S_ISREG(details->st_mode))
        return -1;
    return open(text_of("/proc/self/fd/%d", name), O_RDONLY);
}

/* In a stripped file, addr2line names the nearest exported function, which is seldom the one. */
static bool has_symbol_table(int file)
{
    ElfW(Ehdr) header;
    ElfW(Shdr) section;
    if (pread(file, &header, sizeof header, 0) != sizeof header)
        return false;
    for (size_t i = 0; i < header.e_shnum; i++)
        if (pread(file, &section, sizeof section, (off_t)(header.e_shoff + i * sizeof section)) ==
                sizeof section &&
            section.sh_type == SHT_SYMTAB)
            return true;
    return false;
}

/* Returns only if it fails, with the exit status. */
static int become_addr2line(const struct log_record *event)
{
    const char *const *fields = event->fields;
    bool is_root = geteuid() == 0;
    struct stat now;
    int file = !is_root || act_as(event->uid) ? open_regular_file(fields[FIELD_OBJECT], &now) : -1;
    if (file < 0)
        return IS_UNREADABLE;
    if (now.st_size != event->object_size || now.st_mtime != event->object_time)
        return HAS_CHANGED;
    if (is_root && !give_up_root(event->is_from_owner && event->uid ? event->uid : NOBODY))
        return IS_UNREADABLE;
    /* An empty environment also keeps it from asking a debuginfod server. */
    char *const arguments[] = {"addr2line", has_symbol_table(file) ? "-Cf" : "-C",
                               text_of("--exe=/proc/self/fd/%d", file),
                               text_of("0x%llx", strtoull(fields[FIELD_OFFSET], NULL, 16)), NULL};
    execvpe(arguments[0], arguments, (char *const[]){NULL});
    return LACKS_ADDR2LINE;
}

static char *ask_addr2line(const struct log_record *event, unsigned seconds, int *status)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    signal(SIGCHLD, SIG_DFL);
    pid_t child = fork();
    if (child == 0) {
        int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
        dup2(nothing, STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        dup2(nothing, STDERR_FILENO);
        setsid(); /* away from the reader's terminal */
        alarm(seconds);
        _exit(become_addr2line(event));
    }
    close(ends[1]);
    char *answer = read_descriptor(ends[0]).bytes;
    close(ends[0]);
    return child > 0 && waitpid(child, status, 0) == child && *status == 0 ? answer : NULL;
}

static const char *explain_failure(int status)
{
    switch (WIFEXITED(status) ? WEXITSTATUS(status) : 0) {
    case IS_UNREADABLE:
        return "the file is gone or unreadable";
    case HAS_CHANGED:
        return "the file has changed since";
    case LACKS_ADDR2LINE:
        return "addr2line is not installed";
    default:
        return "addr2line failed or ran out of time";
    }
}

/* The answer is an optional line with the function, and one like "a.c:12 (discriminator 1)". What
 * is unknown is "??", "?" or 0. */
static struct source_line parse_answer(const char *answer)
{
    struct source_line found = {0};
    struct list lines = split(answer, "\n");
    char *place = lines.count ? lines.items[lines.count - 1] : NULL;
    char *colon = place ? strrchr(place, ':') : NULL, *end;
    if (colon && strtol(colon + 1, &end, 10) > 0)
        found.place = text_of("%.*s", (int)(end - place), place);
    if (lines.count == 2 && !same_text(lines.items[0], "??"))
        found.function = lines.items[0];
    if (!found.function && !found.place)
        found.why_not = "the file has no symbols";
    return found;
}

struct source_line source_line_of(const struct log_record *event)
{
    static uint64_t spent;
    static int lookups;
    const char *const *fields = event->fields;
    if (!fields[FIELD_OBJECT] || !fields[FIELD_OFFSET])
        return (struct source_line){0};
    if (event->object_size < 0)
        return (struct source_line){.why_not = "the file changed while the job ran"};
    int seconds = MOST_SECONDS - (int)(spent / (1000 * MILLISECOND)), status = -1;
    if (++lookups > MOST_LOOKUPS || seconds <= 0)
        return (struct source_line){.why_not = "not looked up; narrow with --fix or --user"};
    uint64_t start = nanoseconds_now();
    const char *answer = ask_addr2line(event, (unsigned)seconds, &status);
    spent += nanoseconds_now() - start;
    return answer ? parse_answer(answer) : (struct source_line){.why_not = explain_failure(status)};
}
