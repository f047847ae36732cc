/* SPDX-License-Identifier: BSD-3-Clause */
/* The exchange of data in MPI_Init: each process hands its keys to PMIx at once, and then all wait
 * for each other. Here a key is looked up that its process may never publish. */
#ifndef HOTFIX_HOST_EXCHANGE_H
#define HOTFIX_HOST_EXCHANGE_H

#include "common/host/pmix_calls.h"

/* For the open function of a pml, coll or osc component. `action` runs once, when all of those are
 * open and just before this process hands in its keys. False if there is no memory. */
bool hotfix_before_exchange(void (*action)(void));

/* For that action: waits until a process of this job has handed in its keys. If the key is not
 * found, it may still exist. `local` says whether the process is on this node. */
struct hotfix_value hotfix_look_up_early(opal_process_name_t process, bool local, const char *key);

/* After the exchange. Every process gets the same answer, however slow its server is. */
struct hotfix_value hotfix_look_up(opal_process_name_t process, const char *key);

#endif
