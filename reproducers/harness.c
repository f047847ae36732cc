/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/harness.h"
#include "reproducers/verdict.h"

#include <stdatomic.h>

int world_rank, world_size;
char **command_line;

static struct reproducer *reproducers;
static int argument_count;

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

/* `ompi-hotfix check` names a new directory, which a node therefore has only if it is shared. */
static void enter_directory_for_files(void)
{
    const char *directory = getenv("OMPI_REPRODUCE_DIRECTORY");
    if (!directory)
        return;
    int has_entered = chdir(directory) == 0;
    MPI_Allreduce(MPI_IN_PLACE, &has_entered, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (!has_entered)
        give_up("a node does not see the directory for files; name a shared one with --dir");
}

/* Starting MPI takes long on a busy machine, so only the launcher's time limit covers it. */
static void run_within_mpi(const struct reproducer *reproducer)
{
    int wanted = reproducer->start_up == WITH_THREADS ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    int provided;
    MPI_Init_thread(NULL, NULL, wanted, &provided);
    if (provided < wanted)
        give_up("this MPI lacks MPI_THREAD_MULTIPLE");
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    report_fatal_errors();
    made_progress();
    enter_directory_for_files();
    reproducer->run();
    before_finalize();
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
    setvbuf(stdout, NULL, _IOLBF, 0);
    prepare_watchdog();

    if (chosen->start_up == WITHOUT_MPI)
        chosen->run();
    else
        run_within_mpi(chosen);
    return conclude();
}
