/* SPDX-License-Identifier: BSD-3-Clause */
/* The time or the scratch memory of collectives. Each argument is a call's name, followed by any
 * of these words, joined by colons; for example "allgather:i:inter:65536".
 *
 * - A number: the bytes in a block (8).
 * - i or persistent: the form (blocking).
 * - inter, ring or self: two halves, a periodic line or one rank (a copy of the world).
 * - derived, strided or columns: a contiguous type, one with gaps, or a column of two rows
 *   (MPI_DOUBLE). These are reduced by an operation of ours.
 * - last: the last rank is the root (the first).
 * - scratch: reports the peak of memory during the call, and not its time. */
#include "bench/coll/calls.h"
#include "bench/memory.h"
#include "bench/timing.h"

#include <malloc.h>

enum {
    BATCHES = 15,
    SMALLEST_MAPPED = 64 * 1024
};

static const double batch_seconds = 0.002;

struct job {
    begin_function *begin;
    struct arguments arguments;
};

static _Noreturn void stop(const char *problem, const char *subject)
{
    fprintf(stderr, "bench-coll: %s: %s\n", problem, subject);
    exit(EXIT_FAILURE);
}

static bool has_word(const char *spec, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = strchr(spec, ':'); at; at = strchr(at + 1, ':'))
        if (strncmp(at + 1, word, length) == 0 && (at[length + 1] == ':' || !at[length + 1]))
            return true;
    return false;
}

static void make_comm(const char *spec, struct arguments *arguments)
{
    int rank, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    arguments->peers = size;
    arguments->root = has_word(spec, "last") ? size - 1 : 0;
    if (has_word(spec, "ring")) {
        MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){1}, 0, &arguments->comm);
    } else if (has_word(spec, "inter")) {
        int half = size / 2;
        bool upper = rank >= half;
        MPI_Comm side;
        MPI_Comm_split(MPI_COMM_WORLD, upper, rank, &side);
        MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, upper ? 0 : half, 0, &arguments->comm);
        MPI_Comm_free(&side);
        arguments->root = upper ? 0 : rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
    } else {
        MPI_Comm_dup(has_word(spec, "self") ? MPI_COMM_SELF : MPI_COMM_WORLD, &arguments->comm);
    }
}

static void *written_memory(size_t bytes)
{
    void *memory = calloc(bytes, 1);
    if (!memory)
        stop("no memory", "a buffer");
    explicit_bzero(memory, bytes);
    return memory;
}

/* In doubles: from an element to the next, and to its second row if it has one. */
static size_t element_step, row_length;

static void add_doubles(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    for (size_t row = 0; row < (row_length ? 2U : 1U); row++)
        for (size_t i = 0, at = row * row_length; i < (size_t)*count; i++, at += element_step)
            ((double *)right)[at] += ((double *)left)[at];
}

static void make_type(const char *spec, struct arguments *arguments, size_t blocks)
{
    element_step = 1 + has_word(spec, "strided");
    row_length = 0;
    MPI_Datatype element = MPI_DOUBLE;
    if (has_word(spec, "columns")) {
        arguments->count /= 2;
        row_length = blocks * (size_t)arguments->count;
        MPI_Type_vector(2, 1, (int)row_length, MPI_DOUBLE, &element);
    }
    arguments->type = MPI_DOUBLE;
    arguments->sum = MPI_SUM;
    if (has_word(spec, "derived") || element_step > 1 || row_length) {
        arguments->type = resized(element, (MPI_Aint)(element_step * sizeof(double)));
        MPI_Op_create(add_doubles, 1, &arguments->sum);
    }
    if (element != MPI_DOUBLE)
        MPI_Type_free(&element);
}

static void make_data(const char *spec, struct arguments *arguments)
{
    const char *digits = strpbrk(spec, "0123456789");
    size_t bytes = digits ? strtoul(digits, NULL, 10) : sizeof(double);
    size_t blocks = (size_t)arguments->peers + 1, spread = 1 + has_word(spec, "strided");
    arguments->count = (int)(bytes / sizeof(double));
    make_type(spec, arguments, blocks);
    arguments->out = written_memory(blocks * bytes * spread);
    arguments->in = written_memory(blocks * bytes * spread);
    arguments->counts = written_memory(2 * blocks * sizeof(int));
    arguments->offsets = arguments->counts + blocks;
    for (size_t i = 0; i < blocks; i++) {
        arguments->counts[i] = arguments->count;
        arguments->offsets[i] = (int)i * arguments->count;
    }
}

static void step(void *context)
{
    struct job *job = context;
    if (job->arguments.form == PERSISTENT)
        MPI_Start(&job->arguments.request);
    else
        job->begin(&job->arguments);
    if (job->arguments.form != BLOCKING)
        MPI_Wait(&job->arguments.request, MPI_STATUS_IGNORE);
}

static double greatest(double value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

/* How many steps fill a batch. */
static int calibrate(struct job *job)
{
    int steps = 1;
    for (step(job);; steps *= 2) {
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        for (int i = 0; i < steps; i++)
            step(job);
        if (greatest(MPI_Wtime() - start) > batch_seconds)
            return steps;
    }
}

/* The first steps fill the transport's own buffers. Large blocks then go back to the kernel when
 * they are freed, so the process's high-water mark shows them. */
static void measure_scratch(const char *spec, struct job *job)
{
    for (int i = 0; i < 3; i++)
        step(job);
    FILE *marks = fopen("/proc/self/clear_refs", "w");
    if (!marks || fputs("5", marks) < 0 || fclose(marks) != 0)
        stop("cannot reset the high-water mark", "/proc/self/clear_refs");
    double before = kibibytes_of("VmRSS:");
    step(job);
    report(spec, greatest(kibibytes_of("VmHWM:") - before), "KiB");
}

static void run(const char *spec)
{
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(spec, ":"), spec);
    struct job job = {call_named(name), {.form = has_word(spec, "i") ? NONBLOCKING : BLOCKING}};
    struct arguments *arguments = &job.arguments;
    if (!job.begin)
        stop("no such call", name);
    if (has_word(spec, "scratch"))
        mallopt(M_MMAP_THRESHOLD, SMALLEST_MAPPED);
    make_comm(spec, arguments);
    make_data(spec, arguments);
    if (has_word(spec, "persistent")) {
        arguments->form = PERSISTENT;
        job.begin(arguments);
    }
    if (has_word(spec, "scratch"))
        measure_scratch(spec, &job);
    else
        measure(spec, BATCHES, calibrate(&job), step, &job);

    if (arguments->form == PERSISTENT)
        MPI_Request_free(&arguments->request);
    if (arguments->type != MPI_DOUBLE) {
        MPI_Type_free(&arguments->type);
        MPI_Op_free(&arguments->sum);
    }
    MPI_Comm_free(&arguments->comm);
    free(arguments->out);
    free(arguments->in);
    free(arguments->counts);
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    for (int i = 1; i < argc; i++)
        run(argv[i]);
    return MPI_Finalize();
}
