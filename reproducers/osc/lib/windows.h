/* SPDX-License-Identifier: BSD-3-Clause */
/* What the one-sided reproducers share. */
#ifndef REPRODUCERS_OSC_LIB_WINDOWS_H
#define REPRODUCERS_OSC_LIB_WINDOWS_H

#include "reproducers/harness.h"

#include <stdint.h>

#define PAGE ((MPI_Aint)4096)

/* A window whose errors return, with zeroed memory on every rank. */
struct exposed {
    MPI_Win win;
    int flavor;
    void *memory;
    MPI_Aint *start; /* by rank: the displacement of its memory. The unit is one byte. */
};

/* Steps through the flavors that the arguments name: create, allocate, dynamic and shared. It
 * starts from 0 and ends with 0. */
int next_flavor(int previous);

struct exposed expose(MPI_Comm comm, int flavor, MPI_Aint size, MPI_Info info);
void withdraw(struct exposed *exposed);

/* On MPI_COMM_WORLD, with nothing attached. Errors return. */
MPI_Win dynamic_window(void);

/* Zeroed and page-aligned. */
char *fresh_pages(MPI_Aint count);

/* Collective: the address that `pointer` has on `rank`. */
MPI_Aint address_on(int rank, const void *pointer);

/* Collective: afterwards a rank's loads see every completed update of its memory. */
void settle(MPI_Win win);

/* In an epoch of its own. */
void put_long(MPI_Win win, long value, int rank, MPI_Aint displacement);

/* Wakes one rank that waits outside MPI, with a file in the working directory. */
void leave_sign(const char *name);
void await_sign(const char *name);

/* One of pause_injector.c's. The job ends if that is not preloaded. */
void *injector_function(const char *name);

MPI_Group group_of_one(int world_member);

MPI_Datatype committed(MPI_Datatype type);

void expect_class(int status, int wanted, const char *call);
#define EXPECT_CLASS(call, wanted) expect_class(call, wanted, #call)

/* The next number below `bound` of the sequence in `state`. */
unsigned draw(uint64_t *state, unsigned bound);

#endif
