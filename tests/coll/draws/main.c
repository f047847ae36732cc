/* SPDX-License-Identifier: BSD-3-Clause */
/* The randomized test of collectives. docs/collectives.md describes its use.
 *
 *   coll-draws draws SEED COUNT [FIRST]         random draws
 *   coll-draws overlapping SEED COUNT [FIRST]   the same, several pending on one communicator
 *   coll-draws threads SEED COUNT [FIRST]       the same, shared among threads
 *   coll-draws one NAME=VALUE...                one draw, which it also spells out
 *
 * NAME=VALUE words after FIRST pin those fields in every draw; draws that they spoil are left out.
 * However a process fails, its last words are "FAILED" and each draw that it was in.
 * With DRAWS_ANNOUNCE set, it names each draw on its standard error before it starts. */
#include "tests/coll/draws/lane.h"

#include <pthread.h>
#include <signal.h>

/* What one thread works through: every `step`th communicator's draws. */
struct series {
    int lane;
    unsigned step;
    MPI_Comm world;
    struct members members;
};

static struct series all_series[LANES];
static char last_words[LANES][512];

static void say_last_words(void)
{
    for (int lane = 0; lane < LANES; lane++) {
        (void)!write(STDOUT_FILENO, last_words[lane], strlen(last_words[lane]));
        last_words[lane][0] = '\0';
    }
}

static void on_signal(int signal_number)
{
    say_last_words();
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

static void on_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    say_last_words();
    must_succeed(*code, "a valid call");
}

static void watch_for_failures(void)
{
    if (world_size > MOST_RANKS)
        give_up("draws take at most %d ranks", MOST_RANKS);
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGALRM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        (void)signal(signals[i], on_signal);
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(on_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
}

static struct series *open_series(int lane, unsigned step)
{
    struct series *series = &all_series[lane];
    if (lane == 0)
        watch_for_failures();
    *series = (struct series){lane, step, .members.comm = MPI_COMM_NULL};
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &series->world));
    return series;
}

static void leave(struct series *series)
{
    if (series->members.comm != MPI_COMM_NULL)
        MPI_Comm_free(&series->members.comm);
}

static void close_series(struct series *series)
{
    leave(series);
    MPI_Comm_free(&series->world);
}

/* Whether this process takes part in the draw. */
static bool enter(struct series *series, int lane, const struct draw *draw, unsigned number)
{
    if (!is_valid(draw))
        return false;
    char fields[400];
    format_draw(draw, fields, sizeof fields);
    snprintf(last_words[lane], sizeof last_words[lane], "\nFAILED seed %ld number %u %s: %s\n",
             number_argument(0, 1), number, kind_name(draw->kind), fields);
    if (getenv("DRAWS_ANNOUNCE"))
        fprintf(stderr, "STEP %s\n", fields);
    if (memcmp(&series->members.community, &draw->community, sizeof draw->community) != 0) {
        leave(series);
        join(&series->members, draw->community, series->world);
    }
    return series->members.self != NOBODY;
}

/* A stray message or a lost tag shows only in a later call. So that it is blamed on this draw, a
 * plain call follows: the same kind, or for a tag one in which all ranks take part. */
static void run_echo(struct series *series, const struct draw *draw)
{
    bool has_empty_blocks = draw->grains == 0 || is(draw, VECTOR_SENDS | VECTOR_RECEIVES);
    if (!has_empty_blocks && !(draw->junk && draw->form != BLOCKING))
        return;
    struct draw echo = {draw->community,
                        .kind = draw->form == BLOCKING ? draw->kind : ALLGATHER,
                        .form = draw->form != BLOCKING,
                        .root = draw->root,
                        .grain = 1,
                        .grains = 1};
    begin_draw(series->lane, &echo, &series->members, false);
    end_draw(series->lane);
}

/* Keeps all processes in one draw, with no collective. */
static void wait_for_everyone(MPI_Comm world)
{
    for (int distance = 1; distance < world_size; distance *= 2)
        MUST(MPI_Sendrecv(NULL, 0, MPI_INT, (world_rank + distance) % world_size, 0, NULL, 0,
                          MPI_INT, (world_rank + world_size - distance) % world_size, 0, world,
                          MPI_STATUS_IGNORE));
}

static void run_draw(struct series *series, const struct draw *draw, unsigned number, bool spelled)
{
    if (enter(series, series->lane, draw, number)) {
        begin_draw(series->lane, draw, &series->members, spelled);
        end_draw(series->lane);
        run_echo(series, draw);
    }
    wait_for_everyone(series->world);
}

static unsigned first_number(void)
{
    return (unsigned)number_argument(2, 0);
}

static bool is_asked_for(unsigned number)
{
    return number - first_number() < (unsigned)number_argument(1, 1000);
}

static struct draw numbered(unsigned number)
{
    return with_arguments(random_draw((unsigned)number_argument(0, 1), number), 3);
}

static void *run_series(void *context)
{
    struct series *series = context;
    for (unsigned number = first_number(); is_asked_for(number); number++) {
        struct draw draw = numbered(number);
        if (number / DRAWS_FOR_EACH_COMMUNICATOR % series->step == (unsigned)series->lane)
            run_draw(series, &draw, number, false);
    }
    close_series(series);
    return NULL;
}

REPRODUCER(draws)
{
    run_series(open_series(0, 1));
}

REPRODUCER_STARTED(threads, WITH_THREADS)
{
    pthread_t threads[LANES];
    for (int lane = 0; lane < LANES; lane++)
        if (pthread_create(&threads[lane], NULL, run_series, open_series(lane, LANES)) != 0)
            give_up("cannot start a thread");
    for (int lane = 0; lane < LANES; lane++)
        pthread_join(threads[lane], NULL);
}

/* Begins draws while they share a communicator, ends them backward, and returns how many. */
static unsigned overlap(struct series *series, unsigned first)
{
    int lanes = 0;
    unsigned number = first;
    do {
        struct draw draw = numbered(number);
        if (enter(series, (int)(number - first), &draw, number))
            begin_draw(lanes++, &draw, &series->members, false);
        number++;
    } while (number - first < LANES && number % DRAWS_FOR_EACH_COMMUNICATOR != 0);
    while (lanes > 0)
        end_draw(--lanes);
    wait_for_everyone(series->world);
    return number - first;
}

REPRODUCER(overlapping)
{
    struct series *series = open_series(0, 1);
    for (unsigned number = first_number(); is_asked_for(number);)
        number += overlap(series, number);
    close_series(series);
}

REPRODUCER(one)
{
    struct draw draw = with_arguments((struct draw){.community.size = world_size, .grain = 1}, 0);
    if (!is_valid(&draw))
        give_up("these fields do not make a valid draw");
    struct series *series = open_series(0, 1);
    run_draw(series, &draw, 0, true);
    close_series(series);
}
