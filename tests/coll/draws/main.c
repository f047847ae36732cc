/* The randomized test of collectives. docs/collectives.md describes its use.
 *
 *   coll-draws draws SEED COUNT [FIRST]   random draws
 *   coll-draws one NAME=VALUE...          one draw, which it also spells out
 *
 * However a process fails, its last words are "FAILED" and the draw that it was in. */
#include "tests/coll/draws/call.h"

#include <signal.h>

static struct members members = {.comm = MPI_COMM_NULL};
static struct trial trial;
static char last_words[512];
static bool spells_out;

static void say_last_words(void)
{
    (void)!write(STDOUT_FILENO, last_words, strlen(last_words));
    last_words[0] = '\0';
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
    must_succeed(*code, kind_name(trial.draw.kind));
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

static void user_operation(void *left, void *right, int *count, MPI_Datatype *type)
{
    const struct layout *layout = &trial.receive.layouts[0];
    expect(*type == trial.receive.types[0], "the operation got another datatype than the call");
    for (ptrdiff_t element = 0; element < *count; element++)
        for (ptrdiff_t i = 0; i < layout->ints; i++) {
            ptrdiff_t place = layout->shift + element * layout->extent + i * layout->stride;
            int *result = (int *)right + place;
            *result = combine(trial.draw.operation, ((int *)left)[place], *result);
        }
}

/* A persistent request runs twice. */
static void complete(MPI_Request *request)
{
    for (int round = 0; round < (trial.draw.form == PERSISTENT ? 2 : 1); round++) {
        if (trial.draw.form == PERSISTENT) {
            fill(&trial, round + 1);
            MUST(MPI_Start(request));
        }
        MUST(MPI_Wait(request, MPI_STATUS_IGNORE));
        verify(&trial);
    }
    if (*request != MPI_REQUEST_NULL)
        MUST(MPI_Request_free(request));
}

static void run_trial(const struct draw *draw)
{
    trial.draw = *draw;
    trial.members = &members;
    trial.self = members.self;
    prepare(&trial);
    fill(&trial, 0);
    if (spells_out && trial.sends)
        print_buffer("sends", &trial.send);
    if (spells_out && trial.receives)
        print_buffer("receives", &trial.receive);

    bool own_op = is(draw, REDUCTIONS) && draw->operation != BUILT_IN_SUM;
    MPI_Op op = MPI_SUM;
    MPI_Comm comm = members.comm;
    MPI_Request request;
    if (own_op)
        MPI_Op_create(user_operation, draw->operation == USER_SUM, &op);
    if (draw->frees & FREES_COMM)
        MUST(MPI_Comm_dup(members.comm, &comm));
    MUST(begin_call(&trial, op, comm, &request));
    if (draw->frees & FREES_TYPES) {
        free_types(&trial.send);
        free_types(&trial.receive);
    }
    if (own_op && (draw->frees & FREES_OP))
        MPI_Op_free(&op);
    if (draw->frees & FREES_COMM)
        MPI_Comm_free(&comm);
    complete(&request);
    if (own_op && op != MPI_OP_NULL)
        MPI_Op_free(&op);
    free_buffer(&trial.send);
    free_buffer(&trial.receive);
}

/* A stray message or a lost tag shows only in a later call. So that it is blamed on this draw, a
 * plain call follows: the same kind, or for a tag one in which all ranks take part. */
static void run_echo(const struct draw *draw)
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
    spells_out = false;
    run_trial(&echo);
}

/* Keeps all processes in one draw, with no collective. */
static void wait_for_everyone(void)
{
    for (int distance = 1; distance < world_size; distance *= 2)
        MUST(MPI_Sendrecv(NULL, 0, MPI_INT, (world_rank + distance) % world_size, 0, NULL, 0,
                          MPI_INT, (world_rank + world_size - distance) % world_size, 0,
                          MPI_COMM_WORLD, MPI_STATUS_IGNORE));
}

static void leave(void)
{
    if (members.comm != MPI_COMM_NULL)
        MPI_Comm_free(&members.comm);
}

static void run_draw(const struct draw *draw, unsigned seed, unsigned number)
{
    char fields[400];
    format_draw(draw, fields, sizeof fields);
    snprintf(last_words, sizeof last_words, "\nFAILED seed %u number %u %s: %s\n", seed, number,
             kind_name(draw->kind), fields);
    if (memcmp(&members.community, &draw->community, sizeof draw->community) != 0) {
        leave();
        join(&members, draw->community);
    }
    if (members.self != NOBODY) {
        run_trial(draw);
        run_echo(draw);
    }
    wait_for_everyone();
}

REPRODUCER(draws)
{
    unsigned seed = (unsigned)number_argument(0, 1), count = (unsigned)number_argument(1, 1000);
    unsigned first = (unsigned)number_argument(2, 0);
    watch_for_failures();
    for (unsigned number = first; number < first + count; number++) {
        struct draw draw = random_draw(seed, number);
        run_draw(&draw, seed, number);
    }
    leave();
}

REPRODUCER(one)
{
    struct draw draw = draw_from_arguments();
    watch_for_failures();
    spells_out = true;
    run_draw(&draw, 0, 0);
    leave();
}
