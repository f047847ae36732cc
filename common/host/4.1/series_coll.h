/* SPDX-License-Identifier: BSD-3-Clause */
/* The collective components of Open MPI 4.1. */
#ifndef HOTFIX_HOST_SERIES_COLL_H
#define HOTFIX_HOST_SERIES_COLL_H

#include "common/host/coll_facts.h"
#include "common/host/coll_tuned_rules.h"
#include "common/host/headers.h"
#include "common/release.h"

static inline struct hotfix_coll_facts hotfix_coll_facts_of(struct hotfix_release release)
{
    return (struct hotfix_coll_facts){.bruck_confuses_sides = true,
                                      .idle_alltoall_skips_tag = true,
                                      .in_place_has_one_gap = release.patch < 2,
                                      .han_reorders_backward = true,
                                      .han_offsets_in_place = true,
                                      .han_overruns_segments = release.patch < 6,
                                      .graphs_share_tags = true,
                                      .constructors_share_tags = true,
                                      .rules_outrank_forced = true};
}

/* The type of request whose error goes to its own communicator's handler. The series treats this
 * one and OMPI_REQUEST_COLL alike in everything else. */
#define HOTFIX_COLL_REQUEST_TYPE OMPI_REQUEST_PML

/* The component that copies the operands of reductions between a GPU and the host. */
#define HOTFIX_COLL_FOR_GPUS "cuda"

enum {
    /* The framework then disables a module through its slots, and not once through its list. */
    HOTFIX_COLL_SLOTS_HOLD_REFERENCES = 1
};

#endif
