/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads and writes of a file in $BENCH_DIRECTORY, or else in /dev/shm, where the file system adds
 * the least to a call. Stock gets all of them right. Every figure is the time of one call, but for
 * the peak_* ones, which need a job each. */
#include "bench/memory.h"
#include "bench/timing.h"

#include <stdbool.h>
#include <unistd.h>

enum {
    BATCHES = 9,
    KIB = 1 << 10,
    MIB = 1 << 20
};

enum call {
    WRITE_AT,
    READ_AT,
    IWRITE_AT,
    WRITE_AT_ALL,
    READ_AT_ALL
};

struct pattern {
    const char *name;
    enum call call;
    int bytes;      /* of each rank */
    int block, gap; /* the ranks' blocks take turns, with a gap after each; 0 is contiguous */
    int steps;
    bool is_external;
};

static const struct pattern timed[] = {
    {"contiguous_write_4KiB", WRITE_AT, 4 * KIB, .steps = 4000},
    {"contiguous_read_4KiB", READ_AT, 4 * KIB, .steps = 4000},
    {"contiguous_write_1MiB", WRITE_AT, MIB, .steps = 100},
    {"contiguous_read_1MiB", READ_AT, MIB, .steps = 100},
    {"contiguous_iwrite_1MiB", IWRITE_AT, MIB, .steps = 50},
    {"contiguous_write_all_4KiB", WRITE_AT_ALL, 4 * KIB, .steps = 1000},
    {"contiguous_read_all_4KiB", READ_AT_ALL, 4 * KIB, .steps = 1000},
    {"contiguous_write_all_1MiB", WRITE_AT_ALL, MIB, .steps = 50},
    {"contiguous_read_all_1MiB", READ_AT_ALL, MIB, .steps = 50},
    {"strided_write_all_dense_64B", WRITE_AT_ALL, 256 * KIB, 64, 0, .steps = 4},
    {"strided_write_all_holes_8B", WRITE_AT_ALL, 32 * KIB, 8, 248, .steps = 4},
    {"strided_write_all_holes_1KiB", WRITE_AT_ALL, MIB, KIB, KIB, .steps = 4},
    {"strided_write_all_holes_64KiB", WRITE_AT_ALL, 2 * MIB, 64 * KIB, 64 * KIB, .steps = 4},
    {"strided_read_all_holes_8B", READ_AT_ALL, 32 * KIB, 8, 248, .steps = 4},
    {"strided_read_holes_8B", READ_AT, 32 * KIB, 8, 248, .steps = 4},
    {"external32_write_1MiB", WRITE_AT, MIB, .steps = 10, .is_external = true},
};

/* Their size is $BENCH_MEBIBYTES a rank. Stock damages the holes of the larger strided ones. */
static const struct pattern weighed[] = {
    {"peak_contiguous_write", .call = WRITE_AT},
    {"peak_strided_write_all", WRITE_AT_ALL, .block = KIB, .gap = KIB},
    {"peak_strided_read_all", READ_AT_ALL, .block = KIB, .gap = KIB},
    {"peak_external32_write", WRITE_AT, .is_external = true},
    {"peak_external32_write_all", WRITE_AT_ALL, .is_external = true},
};

struct transfer {
    struct pattern pattern;
    MPI_File file;
    int *values;
};

static char path[4096];
static int rank, ranks;

static void transfer_once(void *context)
{
    const struct transfer *transfer = context;
    MPI_File file = transfer->file;
    MPI_Request request;
    MPI_Status status;
    int *values = transfer->values, count = transfer->pattern.bytes / (int)sizeof(int);
    switch (transfer->pattern.call) {
    case WRITE_AT:
        MPI_File_write_at(file, 0, values, count, MPI_INT, &status);
        break;
    case READ_AT:
        MPI_File_read_at(file, 0, values, count, MPI_INT, &status);
        break;
    case IWRITE_AT:
        MPI_File_iwrite_at(file, 0, values, count, MPI_INT, &request);
        MPI_Wait(&request, &status);
        break;
    case WRITE_AT_ALL:
        MPI_File_write_at_all(file, 0, values, count, MPI_INT, &status);
        break;
    case READ_AT_ALL:
        MPI_File_read_at_all(file, 0, values, count, MPI_INT, &status);
        break;
    }
}

static MPI_File open_file(void)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    return file;
}

static void open_and_close(void *unused)
{
    (void)unused;
    MPI_File file = open_file();
    MPI_File_close(&file);
}

static struct transfer prepare(struct pattern pattern)
{
    struct transfer transfer = {pattern, open_file(), malloc((size_t)pattern.bytes)};
    int block = pattern.block ? pattern.block : pattern.bytes;
    MPI_Offset share = block + pattern.gap;
    MPI_Datatype run, filetype;
    if (!transfer.values)
        abort();
    memset(transfer.values, 1, (size_t)pattern.bytes);
    MPI_File_set_size(transfer.file, pattern.bytes / block * share * ranks);
    MPI_Type_contiguous(block / (int)sizeof(int), MPI_INT, &run);
    MPI_Type_create_resized(run, 0, share * ranks, &filetype);
    MPI_Type_commit(&filetype);
    MPI_File_set_view(transfer.file, share * rank, MPI_INT, pattern.block ? filetype : MPI_INT,
                      pattern.is_external ? "external32" : "native", MPI_INFO_NULL);
    MPI_Type_free(&run);
    MPI_Type_free(&filetype);
    return transfer;
}

static void finish(struct transfer *transfer)
{
    MPI_File_close(&transfer->file);
    free(transfer->values);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void time_pattern(struct pattern pattern)
{
    struct transfer transfer = prepare(pattern);
    MPI_File_write_at_all(transfer.file, 0, transfer.values, pattern.bytes / (int)sizeof(int),
                          MPI_INT, MPI_STATUS_IGNORE);
    measure(pattern.name, BATCHES, pattern.steps, transfer_once, &transfer);
    finish(&transfer);
}

/* How far the call raises the peak, on the rank where it does so most. */
static void weigh_pattern(struct pattern pattern, const char *mebibytes)
{
    pattern.bytes = (int)strtol(mebibytes, NULL, 10) * MIB;
    struct transfer transfer = prepare(pattern);
    double growth = -kibibytes_of("VmHWM:");
    transfer_once(&transfer);
    growth += kibibytes_of("VmHWM:");
    MPI_Allreduce(MPI_IN_PLACE, &growth, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    report(pattern.name, growth, "KiB");
    finish(&transfer);
}

int main(int argc, char **argv)
{
    const char *directory = getenv("BENCH_DIRECTORY"), *mebibytes = getenv("BENCH_MEBIBYTES");
    int id = getpid();
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_Bcast(&id, 1, MPI_INT, 0, MPI_COMM_WORLD);
    snprintf(path, sizeof path, "%s/bench-files-%d", directory ? directory : "/dev/shm", id);
    for (size_t i = 0; i < sizeof weighed / sizeof *weighed; i++)
        if (mebibytes && argc == 2 && strcmp(argv[1], weighed[i].name) == 0)
            weigh_pattern(weighed[i], mebibytes);
    for (size_t i = 0; i < sizeof timed / sizeof *timed; i++)
        if (!mebibytes && wanted(timed[i].name, argc, argv))
            time_pattern(timed[i]);
    if (!mebibytes && wanted("open_and_close", argc, argv))
        measure("open_and_close", BATCHES, 20, open_and_close, NULL);
    MPI_Finalize();
    return 0;
}
