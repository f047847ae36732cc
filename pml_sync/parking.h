/* Copies of fragments that wait for their communicator, in order of arrival. The caller makes sure
 * that only one thread is in parking_add, parking_take or parking_discard at a time. */
#ifndef PML_SYNC_PARKING_H
#define PML_SYNC_PARKING_H

#include "common/host/pml_fragments.h"

struct parked;

/* If that would take more than `limit` bytes in all, it says so and gives up on the context. */
void parking_add(const struct hotfix_fragment *fragment, size_t limit);

/* Removes what waits for `context`. Returns false, and no batch, if it had given up on that. */
bool parking_take(struct hotfix_context context, struct parked **batch);

/* Hands a batch to ob1, and frees it. */
void parking_deliver(struct parked *batch);

/* Frees what waits for the contexts that `is_dead` names, or everything if it is NULL. */
void parking_discard(bool (*is_dead)(struct hotfix_context));

#endif
