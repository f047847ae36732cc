/* SPDX-License-Identifier: BSD-3-Clause */
/* The collective components of Open MPI 5.0. */
#ifndef HOTFIX_HOST_SERIES_COLL_H
#define HOTFIX_HOST_SERIES_COLL_H

#include "common/host/coll_facts.h"
#include "common/host/coll_tuned_rules.h"
#include "common/host/headers.h"
#include "common/release.h"

static inline struct hotfix_coll_facts hotfix_coll_facts_of(struct hotfix_release release)
{
    return (struct hotfix_coll_facts){.graphs_share_tags = release.patch <= 10};
}

/* The type of request whose error goes to its own communicator's handler. */
#define HOTFIX_COLL_REQUEST_TYPE OMPI_REQUEST_COLL
#define HOTFIX_COLL_FOR_GPUS "cuda"

enum {
    HOTFIX_COLL_SLOTS_HOLD_REFERENCES = 1
};

#endif
