/* SPDX-License-Identifier: BSD-3-Clause */
/* ompi_comm_split_type reduces in place on an intercommunicator, which MPI does not allow, and
 * mca_coll_basic_allreduce_inter then sends from the address MPI_IN_PLACE.
 *
 * It gets a copy to send from.
 *
 * Upstream: ompi#11672; commit 3484445b76 mends coll/inter, but not coll/basic. */
#include "coll_safebasic/lib/stock.h"
#include "coll_safebasic/lib/stock_parameters.h"
#include "coll_safebasic/lib/views.h"

static enum diagnosis detect_in_place(const struct call *call)
{
    return bytes_in(block_of(&call->receive, 0)) > 0 ? HIT : SOUND;
}

static const struct coll_rule in_place_between_groups = {
    .phase = LAYOUTS,
    .kinds = ONLY(ALLREDUCE),
    .forms = NOW,
    .groups = INTER,
    .applies = goes_to_basic,
    .triggers = IN_PLACE,
    .detect = detect_in_place,
    .repair = safebasic_send_from_copy,
};

const struct coll_fix inter_split_type_fix = {
    .base = {.id = FIX_inter_split_type},
    .rules = RULES(&in_place_between_groups),
    .why_idle = safebasic_why_basic_is_idle,
};
