/* SPDX-License-Identifier: BSD-3-Clause */
/* With mpi_assert_allow_overtaking, mca_pml_ob1_send and mca_pml_ob1_isend stop numbering messages,
 * those of collectives too. Ranks switch at different times, so one waits for a number that never
 * comes. MPI lets a hint be ignored, and we do. All members must, since one that honoured it would
 * send no numbers.
 *
 * Upstream: ompi#9846; fixed by commits a5f484644e and 152ca594f3, which are in 5.0.0. */
#include "common/findings.h"
#include "pml_sync/lib/descriptor.h"

static __typeof__(&opal_infosubscribe_subscribe) next_subscribe;
static opal_key_interest_callback_t *stock_callback;

RARELY_CALLED static bool ignores_hint(ompi_communicator_t *comm)
{
    RECORD_FINDING(FIX_overtaking_hint, HOTFIX_EXPOSED,
                   "mpi_assert_allow_overtaking on a communicator of %d ranks",
                   hotfix_comm_remote_group(comm)->grp_proc_count);
    return hotfix_is_on(FIX_overtaking_hint) &&
           hotfix_in(hotfix_fixes_for(comm), FIX_overtaking_hint) &&
           count_repair(FIX_overtaking_hint);
}

/* A new communicator's flag is uninitialised until stock's callback sets or clears it. */
static hotfix_info_text *change_hint(opal_infosubscriber_t *object, hotfix_info_text *key,
                                     hotfix_info_text *value)
{
    static char ignored[] = "false";
    bool ignores = opal_str_to_bool(value) && ignores_hint((ompi_communicator_t *)object);
    return stock_callback(object, key, ignores ? ignored : value);
}

/* Through this, ob1 asks for the hints of each new communicator. */
static int subscribe(opal_infosubscriber_t *object, hotfix_info_text *key, hotfix_info_text *value,
                     opal_key_interest_callback_t *callback)
{
    if (strcmp(key, "mpi_assert_allow_overtaking") != 0)
        return next_subscribe(object, key, value, callback);
    stock_callback = callback;
    return next_subscribe(object, key, value, change_hint);
}

static const struct pml_hook hooks[] = {
    {IMPORT_HOOK(opal_infosubscribe_subscribe, next_subscribe, subscribe, subscribe)}, {0}};

const struct pml_fix overtaking_hint_fix = {
    {.id = FIX_overtaking_hint}, .components = PML_OB1, .hooks = hooks};
