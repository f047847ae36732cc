#include "reproducers/harness.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>

enum {
    EXIT_WRONG = 1,
    EXIT_ERROR = 2,
    EXIT_HANG = 3,
    EXIT_USAGE = 64
};

enum {
    COMPLAINTS_SHOWN = 3
};

int world_rank, world_size;
char **command_line;

static struct reproducer *reproducers;
static int argument_count;
static unsigned patience = 20;
static atomic_int complaints;

void add_reproducer(struct reproducer *reproducer)
{
    reproducer->next = reproducers;
    reproducers = reproducer;
}

const char *argument(int index)
{
    return index < argument_count ? command_line[index + 2] : "";
}

long number_argument(int index, long otherwise)
{
    char *end;
    long value = strtol(argument(index), &end, 0);
    return end == argument(index) ? otherwise : value;
}

bool has_argument(const char *word)
{
    for (int i = 0; i < argument_count; i++)
        if (strcmp(argument(i), word) == 0)
            return true;
    return false;
}

static void on_stall(int signal_number)
{
    static const char text[] = "HANG\n";
    (void)signal_number;
    (void)!write(STDOUT_FILENO, text, sizeof text - 1);
    _exit(EXIT_HANG);
}

void made_progress(void)
{
    alarm(patience);
}

void allow_slow_steps(unsigned factor)
{
    patience *= factor;
    made_progress();
}

static void print_line(const char *verdict, const char *format, va_list arguments)
{
    char text[1000];
    vsnprintf(text, sizeof text, format, arguments);
    printf("%s rank %d: %s\n", verdict, world_rank, text);
}

void expect(bool holds, const char *format, ...)
{
    if (holds || complaints++ >= COMPLAINTS_SHOWN)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line("WRONG", format, arguments);
    va_end(arguments);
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
    snprintf(reason, sizeof reason, "error code %d", status);
    /* Open MPI aborts if asked for the text in the Sessions model. */
    MPI_Initialized(&has_world);
    if (has_world)
        MPI_Error_string(status, reason, &length);
    printf("ERROR rank %d: %.60s: %s\n", world_rank, call, reason);
    _exit(EXIT_ERROR);
}

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("CANNOT RUN", format, arguments);
    va_end(arguments);
    _exit(EXIT_USAGE);
}

void *scratch(size_t count, size_t size)
{
    /* Chained, so that leak checkers see them as still in use. */
    static struct block {
        struct block *next;
        void *memory;
    } * _Atomic blocks;
    struct block *block = malloc(sizeof *block);
    void *memory = calloc(count ? count : 1, size);
    if (!block || !memory)
        give_up("no memory for %zu items of %zu bytes", count, size);
    block->memory = memory;
    block->next = atomic_exchange(&blocks, block);
    return memory;
}

long peak_bytes(void)
{
    char line[128];
    long kib = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        kib = strncmp(line, "VmHWM:", 6) == 0 ? strtol(line + 6, NULL, 10) : kib;
    if (!status || fclose(status) != 0 || kib == 0)
        give_up("cannot read the peak of memory");
    return kib * 1024;
}

void need_ranks(int count)
{
    if (world_size < count)
        give_up("%s needs %d ranks", command_line[1], count);
}

MPI_Comm split_intercomm(int cut)
{
    MPI_Comm side, both;
    need_ranks(cut + 1);
    MPI_Comm_split(MPI_COMM_WORLD, world_rank >= cut, world_rank, &side);
    MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, world_rank >= cut ? 0 : cut, 1, &both);
    MPI_Comm_free(&side);
    return both;
}

MPI_Datatype contiguous_ints(int count)
{
    MPI_Datatype type;
    MPI_Type_contiguous(count, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

/* Starting and ending MPI take long on a busy machine, so the launcher's time limit covers them. */
static void run_within_mpi(const struct reproducer *reproducer)
{
    int wanted = reproducer->start_up == WITH_THREADS ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    int provided;
    MPI_Init_thread(NULL, NULL, wanted, &provided);
    if (provided < wanted)
        give_up("this MPI lacks MPI_THREAD_MULTIPLE");
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    made_progress();
    reproducer->run();
    allow_slow_steps(3);
    MPI_Finalize();
}

int main(int argc, char **argv)
{
    const struct reproducer *chosen = reproducers;
    while (chosen && (argc < 2 || strcmp(chosen->name, argv[1]) != 0))
        chosen = chosen->next;
    if (!chosen) {
        fprintf(stderr, "usage: mpirun -n RANKS %s NAME [ARGUMENT...]\nnames:\n", argv[0]);
        for (chosen = reproducers; chosen; chosen = chosen->next)
            fprintf(stderr, "  %s\n", chosen->name);
        return EXIT_USAGE;
    }

    command_line = argv;
    argument_count = argc - 2;
    const char *stall = getenv("REPRODUCE_STALL");
    if (stall)
        patience = (unsigned)strtoul(stall, NULL, 10);
    setvbuf(stdout, NULL, _IOLBF, 0);
    signal(SIGALRM, on_stall);

    if (chosen->start_up == WITHOUT_MPI)
        chosen->run();
    else
        run_within_mpi(chosen);
    alarm(0);
    if (complaints)
        return EXIT_WRONG;
    /* Some of mpirun's warnings leave their last line open. */
    if (world_rank == 0)
        puts("\nPASS");
    return EXIT_SUCCESS;
}
