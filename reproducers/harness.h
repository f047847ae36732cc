/* SPDX-License-Identifier: BSD-3-Clause */
/* The harness of the reproducers: small valid MPI programs, all in one executable.
 *
 *   mpirun -n RANKS reproduce NAME [ARGUMENT...]
 *
 * A good run prints PASS. A bad one prints WRONG (bad data), ERROR (a valid call was refused) or
 * HANG (no step ended in REPRODUCE_STALL seconds), or crashes.
 *
 * Only a failure after the set-up shows a defect. So each rank prints "REACHED rank N" when it
 * comes to the faulty call, and from then on adds "FAILED rank N: WAY" to a failure. WAY is wrong,
 * crash, hang, or an error class such as MPI_ERR_TRUNCATE. If Open MPI itself aborts the job from
 * then on, it usually prints its stack, which starts with "[0] func:". */
#ifndef REPRODUCERS_HARNESS_H
#define REPRODUCERS_HARNESS_H

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum start_up {
    WITH_ONE_THREAD,
    WITH_THREADS, /* MPI_THREAD_MULTIPLE */
    WITHOUT_MPI   /* the reproducer starts and ends MPI, and sets world_rank */
};

struct reproducer {
    const char *name;
    enum start_up start_up;
    void (*run)(void);
    struct reproducer *next;
};

void add_reproducer(struct reproducer *reproducer);

/* Begins a reproducer's body. */
#define REPRODUCER_STARTED(name, start_up)                                 \
    static void run_##name(void);                                          \
    __attribute__((constructor)) static void add_##name(void)              \
    {                                                                      \
        static struct reproducer entry = {#name, start_up, run_##name, 0}; \
        add_reproducer(&entry);                                            \
    }                                                                      \
    static void run_##name(void)

#define REPRODUCER(name) REPRODUCER_STARTED(name, WITH_ONE_THREAD)

extern int world_rank, world_size;

/* This executable's command line, for MPI_Comm_spawn. */
extern char **command_line;

/* The arguments after the name count from 0. A missing one is "". */
const char *argument(int index);
long number_argument(int index, long otherwise);
bool has_argument(const char *word);

/* Every rank calls this when the set-up is over, and the call that stock gets wrong comes next.
 * Only the first call has an effect; make it before starting threads that may fail. With
 * REPRODUCE_EXPECT_HANG set, the watchdog then waits for one second only. */
void reach_defect(void);

/* Restarts the watchdog. alarm(0) stops it. */
void made_progress(void);

/* Multiplies the watchdog's patience, for a step that is slow by nature. */
void allow_slow_steps(unsigned factor);

__attribute__((format(printf, 2, 3))) void expect(bool holds, const char *format, ...);
void expect_equal(long long got, long long wanted, const char *what);
#define EXPECT_EQUAL(got, wanted) expect_equal((long long)(got), (long long)(wanted), #got)

/* Ends the job unless an MPI call succeeded, which counts as progress. */
void must_succeed(int status, const char *call);
#define MUST(call) must_succeed(call, #call)

/* Ends the job with a message that is no verdict on MPI. */
__attribute__((format(printf, 1, 2))) _Noreturn void give_up(const char *format, ...);

/* Zeroed memory that lasts until the process ends. */
void *scratch(size_t count, size_t size);

/* The most memory that this process has had resident. */
long peak_bytes(void);

void need_ranks(int count);

/* World ranks below `cut` form one group, and the rest the other. */
MPI_Comm split_intercomm(int cut);

/* A committed type of `count` ints. */
MPI_Datatype contiguous_ints(int count);

#endif
