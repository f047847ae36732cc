/* SPDX-License-Identifier: BSD-3-Clause */
/* The randomized test of files, which it makes in the working directory. docs/files.md describes
 * its use.
 *
 *   job-io draws SEED COUNT FIRST [OPTION...]
 *   job-io threads SEED COUNT FIRST [OPTION...]   the same, shared among threads with a file each
 *
 * The options are without=FEATURE,... (see chance.h), skip=MASK for steps to leave out,
 * window=BYTES for the part of the file that is used, and spell, which prints each call.
 * However a process fails, its last words are "FAILED" and each draw that it was in. */
#include "tests/io/draws/draw.h"

#include <pthread.h>
#include <signal.h>
#include <stdarg.h>

enum {
    LANES = 2,
    COMMUNICATORS = 3,
    BYSTANDER_BYTES = 100
};

/* What one thread works with. */
struct lane {
    struct draw draw;
    unsigned index, of;
    MPI_Comm comms[COMMUNICATORS];
    MPI_File bystander;
    char last_words[80];
};

static struct lane lanes[LANES];

static void say_last_words(void)
{
    for (int lane = 0; lane < LANES; lane++)
        (void)!write(STDOUT_FILENO, lanes[lane].last_words, strlen(lanes[lane].last_words));
}

void wrong(const char *format, ...)
{
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    expect(false, "%s", text);
    say_last_words();
    _exit(EXIT_FAILURE);
}

void require_equal(long long got, long long wanted, const char *what)
{
    if (got != wanted)
        wrong("%s is %lld, not %lld", what, got, wanted);
}

void require_success(int code, const char *call)
{
    if (code == MPI_SUCCESS)
        return;
    say_last_words();
    must_succeed(code, call);
}

static void on_signal(int signal_number)
{
    say_last_words();
    if (signal_number == SIGALRM) {
        (void)!write(STDOUT_FILENO, "HANG\n", strlen("HANG\n"));
        _exit(EXIT_FAILURE);
    }
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI_Comm_errhandler_function */
static void on_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    require_success(*code, "a call on a communicator");
}

static const char *option(const char *prefix, const char *otherwise)
{
    for (int i = 3; *argument(i); i++)
        if (strncmp(argument(i), prefix, strlen(prefix)) == 0)
            return argument(i) + strlen(prefix);
    return otherwise;
}

static void prepare_process(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM};
    MPI_Errhandler handler;
    if (world_size > MOST_RANKS)
        give_up("draws take at most %d ranks", MOST_RANKS);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        (void)signal(signals[i], on_signal);
    MPI_Comm_create_errhandler(on_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
    leave_out(option("without=", ""));
    make_kinds();
}

/* ompio groups the ranks of a grid by its rows. */
static struct lane *open_lane(unsigned index, unsigned of)
{
    struct lane *lane = &lanes[index];
    int sides[2] = {0, 0}, id = getpid();
    char name[60];
    lane->index = index;
    lane->of = of;
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &lane->comms[0]));
    MUST(MPI_Comm_split(MPI_COMM_WORLD, 0, world_rank % 2 - world_rank, &lane->comms[1]));
    MUST(MPI_Dims_create(world_size, 2, sides));
    MUST(MPI_Cart_create(MPI_COMM_WORLD, 2, sides, (int[]){0, 0}, 0, &lane->comms[2]));

    MUST(MPI_Bcast(&id, 1, MPI_INT, 0, MPI_COMM_WORLD));
    snprintf(lane->draw.path, sizeof lane->draw.path, "draws-%d-%u", id, index);
    open_contents(&lane->draw, strtol(option("window=", "65536"), NULL, 0));
    snprintf(name, sizeof name, "%s-%d", lane->draw.path, world_rank);
    MUST(MPI_File_open(MPI_COMM_SELF, name,
                       MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                       &lane->bystander));
    lane->draw.ranks = world_size;
    lane->draw.is_spelled = has_argument("spell");
    return lane;
}

static void close_lane(struct lane *lane)
{
    lane->last_words[0] = '\0';
    MUST(MPI_File_close(&lane->bystander));
    MUST(MPI_Barrier(lane->comms[0]));
    close(lane->draw.contents.descriptor);
    if (world_rank == 0)
        unlink(lane->draw.path);
    for (int i = 0; i < COMMUNICATORS; i++)
        MPI_Comm_free(&lane->comms[i]);
}

static void begin_step(struct lane *lane, unsigned number, unsigned step)
{
    unsigned seed = (unsigned)number_argument(0, 1);
    seed_choices(seed, number, step);
    snprintf(lane->last_words, sizeof lane->last_words, "\nFAILED seed %u number %u step %u\n",
             seed, number, step);
    made_progress();
}

static void take_steps(struct lane *lane, unsigned number)
{
    unsigned long skipped = strtoul(option("skip=", "0"), NULL, 0);
    unsigned steps = 2 + (unsigned)below(MOST_STEPS - 2);
    open_file(&lane->draw);
    for (unsigned step = 1; step <= steps; step++) {
        if (skipped >> step & 1)
            continue;
        begin_step(lane, number, step);
        SPELL(&lane->draw, "step %u", step);
        take_step(&lane->draw);
    }
    close_file(&lane->draw);
}

static void run_draw(struct lane *lane, unsigned number)
{
    struct draw *draw = &lane->draw;
    unsigned char written[BYSTANDER_BYTES], found[BYSTANDER_BYTES];
    MPI_Request request;
    CALL(MPI_Barrier(lane->comms[0]));
    begin_step(lane, number, 0);
    long choice = below(COMMUNICATORS) * ALLOWED(topologies);
    draw->comm = lane->comms[choice];
    MPI_Comm_rank(draw->comm, &draw->self);
    bool has_bystander = SOMETIMES(bystander, 8);
    SPELL(draw, "draw %u on communicator %ld%s", number, choice,
          has_bystander ? ", while another file has a request" : "");
    reset_contents(draw);
    draw->contents.step++;
    if (!has_bystander) {
        take_steps(lane, number);
        return;
    }
    fill_with_noise(written, sizeof written, number);
    CALL(MPI_File_iwrite_at(lane->bystander, 0, written, sizeof written, MPI_BYTE, &request));
    take_steps(lane, number);
    CALL(MPI_Wait(&request, MPI_STATUS_IGNORE));
    CALL(MPI_File_read_at(lane->bystander, 0, found, sizeof found, MPI_BYTE, MPI_STATUS_IGNORE));
    if (memcmp(found, written, sizeof found) != 0)
        wrong("the other file lost its write");
}

static void *run_lane(void *context)
{
    struct lane *lane = context;
    unsigned count = (unsigned)number_argument(1, 1000), first = (unsigned)number_argument(2, 0);
    for (unsigned done = lane->index; done < count; done += lane->of)
        run_draw(lane, first + done);
    return NULL;
}

REPRODUCER(draws)
{
    prepare_process();
    run_lane(open_lane(0, 1));
    close_lane(&lanes[0]);
}

REPRODUCER_STARTED(threads, WITH_THREADS)
{
    pthread_t threads[LANES];
    prepare_process();
    for (unsigned lane = 0; lane < LANES; lane++)
        open_lane(lane, LANES);
    for (int lane = 0; lane < LANES; lane++)
        if (pthread_create(&threads[lane], NULL, run_lane, &lanes[lane]) != 0)
            give_up("cannot start a thread");
    for (int lane = 0; lane < LANES; lane++)
        pthread_join(threads[lane], NULL);
    for (int lane = 0; lane < LANES; lane++)
        close_lane(&lanes[lane]);
}
