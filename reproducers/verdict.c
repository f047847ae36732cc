/* SPDX-License-Identifier: BSD-3-Clause */
/* Notices that a reproducer fails, and says in which way. */
#include "reproducers/verdict.h"
#include "reproducers/harness.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/time.h>

enum {
    COMPLAINTS_SHOWN = 3,
    DEFAULT_PATIENCE = 20, /* seconds */
    SHORT_PATIENCE = 1
};

/* The watchdog's last half second is counted in ticks. The ticks that fall due while a process
 * waits for a processor arrive as one, so on a busy machine the job gets as many turns as on an
 * idle one. */
enum {
    LAST_TICKS = 250,
    TICK_MICROSECONDS = 2000
};

static unsigned usual_patience = DEFAULT_PATIENCE, slowness = 1;
static atomic_bool reached, expects_hang;
static atomic_int complaints, ticks;

/* A signal handler cannot format text. */
static char hang_lines[64] = "HANG\n", crash_line[64];
static struct sigaction earlier_actions[NSIG];

static void write_line(const char *text)
{
    (void)!write(STDOUT_FILENO, text, strlen(text));
}

static void on_tick(int signal_number)
{
    (void)signal_number;
    if (++ticks < LAST_TICKS)
        return;
    write_line(hang_lines);
    _exit(EXIT_HANG);
}

/* Open MPI's or UCX's handler then prints its backtrace as usual. A fault happens again by itself.
 */
static void on_crash(int signal_number, siginfo_t *cause, void *context)
{
    (void)context;
    write_line(crash_line);
    sigaction(signal_number, &earlier_actions[signal_number], NULL);
    if (cause->si_code <= 0)
        raise(signal_number);
}

void prepare_watchdog(void)
{
    const char *stall = getenv("REPRODUCE_STALL");
    if (stall)
        usual_patience = (unsigned)strtoul(stall, NULL, 10);
    signal(SIGALRM, on_tick);
}

void made_progress(void)
{
    /* A rank that has seen wrong data has its verdict, and need not wait long for another. */
    unsigned seconds = slowness * (expects_hang || complaints ? SHORT_PATIENCE : usual_patience);
    struct itimerval timer = {.it_interval = {0, TICK_MICROSECONDS}};
    if (seconds)
        timer.it_value = (struct timeval){seconds - 1, 1000000 - LAST_TICKS * TICK_MICROSECONDS};
    setitimer(ITIMER_REAL, &timer, NULL);
    ticks = 0;
}

void allow_slow_steps(unsigned factor)
{
    slowness *= factor;
    made_progress();
}

void before_finalize(void)
{
    expects_hang = false;
    allow_slow_steps(3);
}

static void report_crashes(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    snprintf(crash_line, sizeof crash_line, "FAILED rank %d: crash\n", world_rank);
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        sigaction(crashes[i], &action, &earlier_actions[crashes[i]]);
}

/* When Open MPI ends the job by itself, no code of ours runs, but it can print its stack. */
static void report_aborts(void)
{
    bool *prints_stack = dlsym(RTLD_DEFAULT, "opal_abort_print_stack");
    if (prints_stack)
        *prints_stack = true;
}

void reach_defect(void)
{
    if (atomic_exchange(&reached, true))
        return;
    expects_hang = getenv("REPRODUCE_EXPECT_HANG") != NULL;
    made_progress();
    snprintf(hang_lines, sizeof hang_lines, "HANG\nFAILED rank %d: hang\n", world_rank);
    report_crashes();
    report_aborts();
    printf("REACHED rank %d\n", world_rank);
}

static void name_failure(const char *way)
{
    if (reached)
        printf("FAILED rank %d: %s\n", world_rank, way);
}

static void print_line(const char *verdict, const char *format, va_list arguments)
{
    char text[1000];
    vsnprintf(text, sizeof text, format, arguments);
    printf("%s rank %d: %s\n", verdict, world_rank, text);
}

void expect(bool holds, const char *format, ...)
{
    int earlier;
    if (holds || (earlier = complaints++) >= COMPLAINTS_SHOWN)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line("WRONG", format, arguments);
    va_end(arguments);
    if (earlier == 0)
        name_failure("wrong");
    made_progress();
}

void expect_equal(long long got, long long wanted, const char *what)
{
    expect(got == wanted, "%s is %lld, not %lld", what, got, wanted);
}

void must_succeed(int status, const char *call)
{
    if (status == MPI_SUCCESS) {
        made_progress();
        return;
    }
    char reason[MPI_MAX_ERROR_STRING];
    int length, has_world;
    snprintf(reason, sizeof reason, "MPI_ERR_UNKNOWN: error code %d", status);
    /* Open MPI aborts if asked for the text in the Sessions model, or of an internal code. */
    MPI_Initialized(&has_world);
    if (has_world && status > 0)
        MPI_Error_string(status, reason, &length);
    printf("ERROR rank %d: %.60s: %s\n", world_rank, call, reason);
    reason[strcspn(reason, ":")] = '\0'; /* The text begins with the name of the class. */
    name_failure(reason);
    _exit(EXIT_ERROR);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI_Comm_errhandler_function */
static void on_error(MPI_Comm *comm, int *status, ...)
{
    (void)comm;
    must_succeed(*status, "a call on a communicator");
}

void report_fatal_errors(void)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(on_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
}

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("CANNOT RUN", format, arguments);
    va_end(arguments);
    _exit(EXIT_USAGE);
}

int conclude(void)
{
    alarm(0);
    if (complaints)
        return EXIT_WRONG;
    /* Some of mpirun's warnings leave their last line open. */
    if (world_rank == 0)
        puts("\nPASS");
    return EXIT_SUCCESS;
}
