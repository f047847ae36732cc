/* SPDX-License-Identifier: BSD-3-Clause */
/* The time and memory of MPI_Init, and of each communicator, window and request. */
#include "bench/memory.h"
#include "bench/timing.h"

#include <malloc.h>
#include <stdlib.h>
#include <time.h>

static double heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

/* Memory that no other process shares: the heap, and the libraries' written pages. */
static double private_bytes(void)
{
    return kibibytes_of("RssAnon:") * 1024;
}

static double seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void report_mean(const char *name, double value, const char *unit)
{
    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    report(name, value / size, unit);
}

union object {
    MPI_Comm comm;
    MPI_Win win;
    MPI_Request request;
};

static void make_comm(union object *object)
{
    MPI_Comm_dup(MPI_COMM_WORLD, &object->comm);
}

static void free_comm(union object *object)
{
    MPI_Comm_free(&object->comm);
}

static void make_window(union object *object)
{
    void *base;
    MPI_Win_allocate(64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &object->win);
}

static void make_dynamic_window(union object *object)
{
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &object->win);
}

static void free_window(union object *object)
{
    MPI_Win_free(&object->win);
}

static void make_request(union object *object)
{
    static int value;
    MPI_Ibcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD, &object->request);
}

static void free_request(union object *object)
{
    MPI_Wait(&object->request, MPI_STATUS_IGNORE);
}

static struct kind {
    const char *name;
    void (*make)(union object *), (*release)(union object *);
} kinds[] = {
    {"comm_dup", make_comm, free_comm},
    {"win_allocate", make_window, free_window},
    {"win_dynamic", make_dynamic_window, free_window},
    {"request", make_request, free_request},
};

static void cycle(void *context)
{
    const struct kind *kind = context;
    union object object;
    kind->make(&object);
    kind->release(&object);
}

static void measure_held(const char *name, const struct kind *kind)
{
    enum {
        HELD = 4
    };
    union object objects[HELD];
    double before = heap_bytes();
    for (int i = 0; i < HELD; i++)
        kind->make(&objects[i]);
    double each = (heap_bytes() - before) / HELD;
    for (int i = 0; i < HELD; i++)
        kind->release(&objects[i]);
    report_mean(name, each, "B");
}

static void measure_growth(const char *name, struct kind *kind, long cycles)
{
    double before = 0;
    for (long i = -100; i < cycles; i++) {
        if (i == 0)
            before = heap_bytes();
        cycle(kind);
        /* Or the root of a broadcast runs ahead, and its messages pile up. */
        if (i % 16 == 0)
            MPI_Barrier(MPI_COMM_WORLD);
    }
    report_mean(name, heap_bytes() - before, "B");
}

int main(int argc, char **argv)
{
    double wall = seconds(CLOCK_MONOTONIC), processor = seconds(CLOCK_PROCESS_CPUTIME_ID);
    MPI_Init(NULL, NULL);
    wall = seconds(CLOCK_MONOTONIC) - wall;
    processor = seconds(CLOCK_PROCESS_CPUTIME_ID) - processor;
    double memory = private_bytes();
    if (wanted("init", argc, argv)) {
        report_mean("init_time", wall * 1e6, "us");
        report_mean("init_processor_time", processor * 1e6, "us");
        report_mean("init_private_memory", memory / 1024, "KiB");
    }

    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const char *cycles = getenv("GROWTH_CYCLES");
    for (struct kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++) {
        char name[64];
        if (!wanted(kind->name, argc, argv))
            continue;
        snprintf(name, sizeof name, "%s_%s", kind->name, cycles ? "growth" : "memory");
        if (cycles) {
            measure_growth(name, kind, strtol(cycles, NULL, 10));
            continue;
        }
        measure(kind->name, size > 16 ? 2 : 10, 1 + 64 / size, cycle, kind);
        measure_held(name, kind);
    }
    return MPI_Finalize();
}
