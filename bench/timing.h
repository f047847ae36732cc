/* SPDX-License-Identifier: BSD-3-Clause */
/* What the benchmark programs share. Each prints lines "RESULT name value unit", and bench/run
 * turns those of stock and fixed jobs into ratios. Smaller is better. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With arguments, a program measures only the names that contain one of them. */
static inline int wanted(const char *name, int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strstr(name, argv[i]))
            return 1;
    return argc < 2;
}

static inline void report(const char *name, double value, const char *unit)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        printf("RESULT %s %.6g %s\n", name, value, unit);
}

/* bench/instructions.py has callgrind write its counts at each call of this. */
static __attribute__((noinline, unused)) void callgrind_mark(void)
{
    __asm__ volatile("");
}

static inline void count_instructions(const char *name, int steps, void (*step)(void *),
                                      void *context)
{
    step(context);
    callgrind_mark();
    for (int i = 0; i < steps; i++)
        step(context);
    callgrind_mark();
    report(name, steps, "steps");
}

/* Every rank calls this. Reports the time of one step in the fastest of `batches`, since noise
 * only ever adds. The first batch warms up. */
static inline void measure(const char *name, int batches, int steps, void (*step)(void *),
                           void *context)
{
    if (getenv("BENCH_INSTRUCTIONS")) {
        count_instructions(name, steps < 64 ? steps : 64, step, context);
        return;
    }
    double best = 0;
    for (int batch = 0; batch <= batches; batch++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        for (int i = 0; i < steps; i++)
            step(context);
        double took = MPI_Wtime() - start;
        MPI_Allreduce(MPI_IN_PLACE, &took, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        if (batch == 1 || took < best)
            best = took;
    }
    report(name, best / steps * 1e9, "ns");
}

#endif
