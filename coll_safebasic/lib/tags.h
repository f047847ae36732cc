/* SPDX-License-Identifier: BSD-3-Clause */
/* Tags. Each nonblocking or persistent collective takes the next from its communicator's counter,
 * which runs downward. */
#ifndef SAFEBASIC_TAGS_H
#define SAFEBASIC_TAGS_H

#include "coll_safebasic/lib/call.h"
#include "common/private_tags.h"

/* Tags on the counter's way that Open MPI uses for something else. */
enum {
    HIGHEST_GRAPH_TAG = -50, /* ompi/mca/topo/base/topo_base_dist_graph_create.c, up to 5.0.10 */
    LOWEST_GRAPH_TAG = -51,
    HIGHEST_CONSTRUCTOR_TAG = -31078, /* ompi/communicator/communicator.h, in 4.1 */
    LOWEST_CONSTRUCTOR_TAG = -31080
};

/* Whether the pml keeps fewer bits of a tag than the collective framework uses. */
static inline bool safebasic_tags_are_narrow(void)
{
    return mca_pml.pml_max_tag < (1 << 30) - 1;
}

/* The highest negative tag that the pml cannot tell from one of the user's. */
static inline int safebasic_first_ambiguous_tag(void)
{
    return -mca_pml.pml_max_tag - 1;
}

/* The first tag from `tag` on that is neither Open MPI's nor among our private ones. */
int safebasic_usable_tag(int tag);

/* Moves the communicator's counter to such a tag. */
void safebasic_skip_unusable_tags(const safebasic_module_t *module);

/* Makes the next call have the trait TAG_ALARM once the counter has come to a tag that is not
 * usable, or to the first ambiguous one. */
void safebasic_set_tag_alarm(safebasic_module_t *module);

/* The tag for an algorithm of ours, which in a nonblocking form takes the communicator's next. */
int safebasic_take_tag(const struct call *call, int blocking_tag);

/* What goes with such a tag on the local communicator of an intercommunicator. */
int safebasic_local_tag(const struct call *call, int tag);

#endif
