/* SPDX-License-Identifier: BSD-3-Clause */
/* A job for the tests of the log. Its arguments are the steps that each rank takes, in order. It is
 * one file without the harness, so that a test can copy it, change it and run it as any user. */
#include <dirent.h>
#include <errno.h>
#include <mpi.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <syslog.h>
#include <unistd.h>

enum {
    SECRET = 271828182,
    FAR = 1 << 20
};

static char **arguments;
static volatile sig_atomic_t signals_caught;

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    printf("WRONG: %s\n", what);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Stock takes the displacement for a number of ints, and so writes beyond its place. */
__attribute__((noinline)) static void exchange_with_self(int displacement)
{
    char *in = mmap(NULL, 8UL * FAR, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int out = SECRET, one = 1, zero = 0;
    MPI_Datatype type = MPI_INT;
    require(mprotect(in, 2UL * FAR, PROT_READ | PROT_WRITE) == 0, "no memory");
    MPI_Alltoallw(&out, &one, &zero, &type, in, &one, &displacement, &type, MPI_COMM_SELF);
    puts(*(int *)(in + displacement) == SECRET ? "right data" : "wrong data");
}

static void meet_defect(void)
{
    exchange_with_self(sizeof(int));
}

static void crash_in_defect(void)
{
    exchange_with_self(FAR);
}

static void catch_signal(int number)
{
    (void)number;
    signals_caught++;
}

static int count_entries(const char *path)
{
    int count = 0;
    DIR *directory = opendir(path);
    while (readdir(directory))
        count++;
    closedir(directory);
    return count;
}

/* The program must notice nothing of the log, however it has set itself up. */
static void meet_defect_watchfully(void)
{
    sigset_t before = {0}, after = {0};
    signal(SIGCHLD, catch_signal);
    signal(SIGALRM, catch_signal);
    alarm(1000);
    umask(0777);
    sigprocmask(SIG_BLOCK, NULL, &before);
    int files = count_entries("/proc/self/fd");
    errno = EDOM;
    meet_defect();
    require(errno == EDOM, "errno changed");
    sigprocmask(SIG_BLOCK, NULL, &after);
    require(memcmp(&before, &after, sizeof before) == 0, "the signal mask changed");
    require(count_entries("/proc/self/fd") == files, "descriptors were opened or closed");
    require(umask(022) == 0777, "the umask changed");
    require(signal(SIGALRM, SIG_DFL) == catch_signal && alarm(0) > 100, "the alarm changed");
    require(waitpid(-1, NULL, WNOHANG | __WALL) < 0, "a child is left");
    require(signals_caught == 0, "a signal came");
}

/* Standard output is a pipe or a terminal, which the limit does not cover. */
static void limit_file_size(void)
{
    require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100}) == 0, "no limit");
}

static void meet_defect_beside_syslog(void)
{
    openlog("program", LOG_NDELAY, LOG_LOCAL3);
    setlogmask(LOG_MASK(LOG_ERR));
    meet_defect();
    syslog(LOG_ERR, "its own message");
}

static void await_test(void)
{
    const char *file = getenv("GO_FILE");
    while (file && access(file, F_OK) != 0)
        usleep(10000);
}

static void change_directory(void)
{
    require(chdir("/") == 0, "no /");
}

static void spawn(void)
{
    MPI_Comm link;
    MPI_Comm_get_parent(&link);
    if (link == MPI_COMM_NULL)
        MPI_Comm_spawn(arguments[0], arguments + 1, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &link,
                       MPI_ERRCODES_IGNORE);
    MPI_Comm_disconnect(&link);
}

static void barrier(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

static void abort_job(void)
{
    MPI_Abort(MPI_COMM_WORLD, 3);
}

static void kill_self(void)
{
    raise(SIGKILL);
}

static const struct {
    const char *name;
    void (*take)(void);
} steps[] = {
    {"defect", meet_defect},
    {"crash", crash_in_defect},
    {"watchfully", meet_defect_watchfully},
    {"beside-syslog", meet_defect_beside_syslog},
    {"limit", limit_file_size},
    {"await", await_test},
    {"chdir", change_directory},
    {"spawn", spawn},
    {"barrier", barrier},
    {"abort", abort_job},
    {"kill", kill_self},
};

int main(int argc, char **argv)
{
    arguments = argv;
    setvbuf(stdout, NULL, _IOLBF, 0);
    MPI_Init(NULL, NULL);
    for (int i = 1; i < argc; i++) {
        size_t step = 0;
        while (step < sizeof steps / sizeof *steps && strcmp(steps[step].name, argv[i]) != 0)
            step++;
        if (step == sizeof steps / sizeof *steps)
            abort();
        steps[step].take();
    }
    MPI_Finalize();
    puts("PASS");
    return 0;
}
