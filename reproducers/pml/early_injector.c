/* SPDX-License-Identifier: BSD-3-Clause */
/* A preload library for the reproducers, and for nothing else. It makes messages arrive early.
 *
 * A constructor agrees on a context id, registers the communicator with the pml, and then waits
 * for all members to have done so. That last wait hides ompi#12367 in every release. Here it is
 * left out, and the late rank polls the network for a while before it registers.
 *
 *   EARLY_RANK   the world rank that is late (1)
 *   EARLY_MS     by how much (300)
 *   EARLY_UNTIL  "sent": instead, until the other of two ranks has sent its first messages. That
 *                suits only a constructor with a single agreement, such as MPI_Comm_dup
 *   EARLY_STAGE  "reserved": the id's table entry is still the parent's placeholder (the default)
 *                "entered": it is the new communicator, which has no queues yet
 *
 * It acts only after the program has set EARLY_ARMED to "1", and while that holds. A communicator
 * made from groups has no placeholder, and waits by sending on itself, so its wait stays. */
#include "reproducers/pml/lib/side_channel.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define INTERPOSED __attribute__((visibility("default")))
#define STEP_PARAMETERS                                                                       \
    void *comm, void *parent, void *bridge, const void *ours, const void *theirs, bool first, \
        int mode

enum {
    AGREE_WITHIN_COMMUNICATOR = 0x20
};

INTERPOSED int ompi_comm_nextcid_nb(STEP_PARAMETERS, void **request);
INTERPOSED int ompi_comm_activate_nb(STEP_PARAMETERS, void **request);
INTERPOSED int opal_pointer_array_set_item(void *table, int index, void *item);
INTERPOSED int MPI_Recv(void *buffer, int count, void *type, int peer, int tag, void *comm,
                        void *status);

static void *_Atomic agreeing;
static bool owes_signal;

/* Python loads libmpi with local scope, where RTLD_NEXT does not look. */
static void *from_libmpi(const char *name)
{
    void *library = dlopen("libmpi.so.40", RTLD_LAZY | RTLD_NOLOAD);
    void *symbol = dlsym(library ? library : RTLD_NEXT, name);
    if (!symbol) {
        fprintf(stderr, "CANNOT RUN: the injector finds no %s\n", name);
        _exit(EXIT_FAILURE);
    }
    return symbol;
}

/* The executable may have its own copy of a variable, which is then the one in use. */
static void *variable(const char *name)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    return address ? address : from_libmpi(name);
}

static bool is_set_to(const char *name, const char *otherwise, const char *wanted)
{
    const char *value = getenv(name);
    return wanted && strcmp(value ? value : otherwise, wanted) == 0;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool is_late(void)
{
    return is_set_to("EARLY_RANK", "1", getenv("OMPI_COMM_WORLD_RANK"));
}

static bool waits_until_sent(void)
{
    return is_set_to("EARLY_UNTIL", "", "sent");
}

static void dawdle(const char *stage)
{
    if (!is_late())
        return;
    const char *delay = getenv("EARLY_MS");
    void (*progress)(void) = (void (*)(void))from_libmpi("opal_progress");
    double end = seconds() + 1e-3 * (delay ? strtod(delay, NULL) : 300);
    fprintf(stderr, "injector: late at stage %s\n", stage);
    for (bool is_over = false; !is_over; usleep(1000)) {
        is_over = waits_until_sent() ? was_signalled() : seconds() >= end;
        for (int i = 0; i < 16; i++)
            progress();
    }
}

int ompi_comm_nextcid_nb(STEP_PARAMETERS, void **request)
{
    __typeof__(ompi_comm_nextcid_nb) *stock = from_libmpi("ompi_comm_nextcid_nb");
    if (waits_until_sent())
        side_channel(); /* before the agreement, so that it is open when the signal comes */
    if (parent && is_set_to("EARLY_ARMED", "", "1") &&
        is_set_to("EARLY_STAGE", "reserved", "reserved"))
        agreeing = comm;
    return stock(comm, parent, bridge, ours, theirs, first, mode, request);
}

int opal_pointer_array_set_item(void *table, int index, void *item)
{
    static __typeof__(opal_pointer_array_set_item) *_Atomic stock;
    if (!stock)
        stock = from_libmpi("opal_pointer_array_set_item");
    if (item && item == agreeing && table == variable("ompi_mpi_communicators")) {
        agreeing = NULL;
        dawdle("reserved");
    }
    return stock(table, index, item);
}

int ompi_comm_activate_nb(STEP_PARAMETERS, void **request)
{
    __typeof__(ompi_comm_activate_nb) *stock = from_libmpi("ompi_comm_activate_nb");
    if (!is_set_to("EARLY_ARMED", "", "1"))
        return stock(comm, parent, bridge, ours, theirs, first, mode, request);
    bool waits_on_itself = *(void **)comm == parent;
    if (waits_on_itself || is_set_to("EARLY_STAGE", "reserved", "entered"))
        dawdle("entered");
    owes_signal = waits_until_sent() && !is_late() && !waits_on_itself;
    if (!waits_on_itself)
        return stock(comm, variable("ompi_mpi_comm_self"), NULL, NULL, NULL, first,
                     AGREE_WITHIN_COMMUNICATOR, request);
    int status = stock(comm, parent, bridge, ours, theirs, first, mode, request);
    if (waits_until_sent() && !is_late())
        signal_other_rank();
    return status;
}

/* A reproducer starts all its first sends before it receives. */
int MPI_Recv(void *buffer, int count, void *type, int peer, int tag, void *comm, void *status)
{
    __typeof__(MPI_Recv) *stock = from_libmpi("PMPI_Recv");
    if (owes_signal)
        signal_other_rank();
    owes_signal = false;
    return stock(buffer, count, type, peer, tag, comm, status);
}
