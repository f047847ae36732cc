/* SPDX-License-Identifier: BSD-3-Clause */
/* A communicator may be used as soon as its constructor returns in the calling process. Its
 * messages keep their order, and never appear on another communicator. */
#ifndef REPRODUCERS_PML_LIB_CONSTRUCTORS_H
#define REPRODUCERS_PML_LIB_CONSTRUCTORS_H

#include "reproducers/pml/lib/pattern.h"

enum {
    FIRST_MESSAGES = 6 /* from each rank to each peer, with the tags below this number */
};

/* `name` is the constructor's, for complaints. Each round has other data. */
void exchange_first_messages(MPI_Comm comm, const char *name, int round);

/* Those that the arguments name, or all. Each runs twice, so that context ids are reused. */
void try_constructors(void);

void beside_a_polling_thread(void (*work)(void));

#endif
