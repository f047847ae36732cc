/* SPDX-License-Identifier: BSD-3-Clause */
/* Any system call on the log may hang, and on some file systems it cannot even be killed. A thread
 * in that state would keep the rank from exiting. So a short-lived process does the writing, and
 * the program waits for it only so long.
 *
 * That process is started as posix_spawn starts one: it borrows this one's memory, so that nothing
 * is copied, and the thread that starts it sleeps until it ends. It must not allocate or take a
 * lock of the C library. It has its own descriptors, umask and signal handlers, SIGXFSZ and
 * SIGPIPE are blocked in it, and the program gets no SIGCHLD and cannot wait() for it. */
#include "common/log/writer.h"

#include "common/lib/clock.h"
#include "common/lib/kernel.h"
#include "common/log/places.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 3, /* for all the lines of a process together */
    LIFETIME_SECONDS = 15,
    STACK_SIZE = 64 * 1024
};

/* A writer keeps the rank's memory allocated, and a scheduler may charge the job for it twice. */
static void limit_lifetime(void)
{
    sigset_t alarms;
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    signal(SIGALRM, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &alarms, NULL);
    alarm(LIFETIME_SECONDS);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* A writer that hangs must not hold the program's output or connections open. */
static void close_inherited_files(void)
{
    if (syscall(SYS_close_range, 0, ~0U, 0) == 0)
        return;
    for (int file = 0; file < 4096; file++)
        syscall(SYS_close, file);
}

static int open_in_session(const struct hotfix_log_writer *writer, uint64_t name,
                           const char *suffix, int flags)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/ompi-hotfix-%016" PRIx64 ".%s", writer->session_directory, name,
             suffix);
    errno = ENOENT;
    return writer->session_directory[0] ? open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | flags, 0600)
                                        : -1;
}

/* The writers of a node take turns, so that a rank which leaves a line to another does not go on
 * to crash the job before that line is written. The lock file has one byte during a turn, and its
 * age then shows that the log hangs, which spares each later rank a wait of its own.
 * Returns the file if this process has the turn, or else -1. */
static int take_turn(struct hotfix_log_entry *entry)
{
    struct stat turn;
    int lock = open_in_session(entry->writer, entry->writer->run, "lock", 0);
    if (lock < 0 || fstat(lock, &turn) != 0)
        return -1;
    if (turn.st_size > 0 && time(NULL) - turn.st_mtime >= PATIENCE_SECONDS) {
        entry->is_overdue = true;
        return -1;
    }
    return flock(lock, LOCK_EX) == 0 && ftruncate(lock, 1) == 0 ? lock : -1;
}

/* In doubt it is, since a repeated line does no harm. */
static bool is_first_on_node(const struct hotfix_log_entry *entry)
{
    return open_in_session(entry->writer, entry->name, "taken", O_EXCL) >= 0 || errno != EEXIST;
}

/* The size and time let a reader tell the caller's binary from its later builds. */
static void finish_line(struct hotfix_log_entry *entry)
{
    struct stat object;
    if (stat(entry->caller.object, &object) == 0 && object.st_ino == entry->caller.inode)
        hotfix_line_add(&entry->line, ",\"size\":%jd,\"mtime\":%jd", (intmax_t)object.st_size,
                        (intmax_t)object.st_mtime);
    hotfix_line_add(&entry->line, "}\n");
}

/* Its files close when it ends. */
static int run_writer_process(void *argument)
{
    struct hotfix_log_entry *entry = argument;
    limit_lifetime();
    prctl(PR_SET_NAME, "ompi-hotfix-log");
    close_inherited_files();
    umask(077);
    int turn = take_turn(entry);
    if (is_first_on_node(entry)) {
        finish_line(entry);
        entry->error = entry->writer->directory[0] ? hotfix_store_in_directory(entry)
                                                   : hotfix_send_to_syslog(entry);
    }
    if (turn >= 0)
        (void)!ftruncate(turn, 0);
    return 0;
}

static void *run_writer_thread(void *argument)
{
    struct hotfix_log_entry *entry = argument;
    _Alignas(16) char stack[STACK_SIZE];
    pid_t process = clone(run_writer_process, stack + sizeof stack, CLONE_VM | CLONE_VFORK, entry);
    if (process < 0)
        entry->error = errno;
    else
        waitpid(process, NULL, __WALL);
    entry->is_done = true;
    return NULL;
}

static int start_without_signals(pthread_t *thread, struct hotfix_log_entry *entry)
{
    sigset_t all, programs;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &programs);
    int error = pthread_create(thread, NULL, run_writer_thread, entry);
    pthread_sigmask(SIG_SETMASK, &programs, NULL);
    return error;
}

static bool ends_in_time(struct hotfix_log_entry *entry)
{
    const uint64_t patience = MILLISECOND * 1000 * PATIENCE_SECONDS;
    uint64_t start = nanoseconds_now(), before = entry->writer->waited, waited = 0;
    while (!entry->is_done && !entry->is_overdue && before + waited < patience) {
        usleep(200);
        waited = nanoseconds_now() - start;
    }
    entry->writer->waited += waited;
    return entry->is_done;
}

int hotfix_log_write(struct hotfix_log_entry *entry)
{
    pthread_t thread;
    int error = start_without_signals(&thread, entry);
    if (!error && !ends_in_time(entry)) {
        /* The entry is still in use, and is never freed. */
        pthread_detach(thread);
        return ETIMEDOUT;
    }
    if (!error) {
        pthread_join(thread, NULL);
        error = entry->error;
    }
    free(entry);
    return error;
}
