/* A process's neighbours in its communicator's topology. */
#ifndef SAFEBASIC_NEIGHBORS_H
#define SAFEBASIC_NEIGHBORS_H

#include "coll_safebasic/repair.h"

struct neighbors {
    int source_count, destination_count;
    bool two_sided; /* in some dimension of a Cartesian grid, both neighbours are one process */
    int ranks[];    /* the sources, then the destinations */
};

/* Never NULL: without memory the plan fails, and there are none. */
const struct neighbors *safebasic_neighbors(struct repair *repair);

#endif
