/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/exchange.h"

#include "common/host/host.h"
#include "common/host/patch.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    PAUSE_MICROSECONDS = 100000
};

static void (*pending_action)(void);

static int run_action(void)
{
    pending_action();
    return OMPI_SUCCESS;
}

/* Choosing the pml is the last slow step before the exchange, and it ends by closing the losers in
 * order. This one has no init function, so it is not even asked. */
bool hotfix_before_exchange(void (*action)(void))
{
    static mca_pml_base_component_t last_loser = {
        .pmlm_version = {HOTFIX_PML_API, .mca_component_name = "hotfix",
                         .mca_close_component = run_action}};
    mca_base_component_list_item_t *item = OBJ_NEW(mca_base_component_list_item_t);
    if (!item)
        return false;
    pending_action = action;
    HOTFIX_WRITE(item->cli_component, &last_loser.pmlm_version);
    opal_list_append(&ompi_pml_base_framework.framework_components, &item->super);
    return true;
}

/* Rank 0 publishes this key, and so does every rank of a job that fetches data on demand. */
#define PML_NAME_KEY "pml.base.2.0"

#define TEXT(number) #number
#define KEY_OF_SERIES(component, major, minor) component "." TEXT(major) "." TEXT(minor)
#define STOCK_KEY(component) KEY_OF_SERIES(component, OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION)

/* A process's keys travel together, so one of stock's shows that this node has them all. */
static bool keys_have_arrived(opal_process_name_t process)
{
    static const char *const witnesses[] = {
        STOCK_KEY("btl.tcp"), STOCK_KEY("btl.sm"),     STOCK_KEY("btl.vader"),
        STOCK_KEY("pml.ucx"), STOCK_KEY("mtl.ofi"),    STOCK_KEY("mtl.psm2"),
        STOCK_KEY("btl.ofi"), STOCK_KEY("btl.openib"), PML_NAME_KEY};
    for (size_t i = 0; i < sizeof witnesses / sizeof *witnesses; i++) {
        struct hotfix_value witness = hotfix_pmix_get(process, witnesses[i], HOTFIX_FROM_NODE);
        free(witness.bytes);
        if (witness.answer == HOTFIX_FOUND)
            return true;
    }
    return false;
}

/* The server answers when the process hands in its keys. If one of this node has done so already,
 * without this key, the request can only time out. While a node's ranks are still starting,
 * PMIx 4.2 may also deny a key that is yet to come. So only stock's keys show that ours is missing.
 */
struct hotfix_value hotfix_look_up_early(opal_process_name_t process, bool local, const char *key)
{
    enum {
        LONGEST_WAIT = 32, /* seconds, and as many again for the waits before it */
        MOST_DENIALS = 10
    };
    struct hotfix_value value = {.answer = HOTFIX_FAILED};
    if (!hotfix_pmix_allows_early_lookups())
        return value;
    for (int seconds = 1, denials = 0; seconds <= LONGEST_WAIT && denials < MOST_DENIALS;) {
        value = hotfix_pmix_get(process, key, local ? seconds : HOTFIX_FROM_OWNER);
        if (value.answer == HOTFIX_FOUND)
            break;
        if (keys_have_arrived(process))
            return hotfix_pmix_get(process, key, HOTFIX_FROM_NODE);
        if (value.answer == HOTFIX_TIMED_OUT)
            seconds *= 2;
        else
            usleep(PAUSE_MICROSECONDS / MOST_DENIALS * (useconds_t)++denials);
    }
    return value;
}

static struct hotfix_value try_to_look_up(opal_process_name_t process, const char *key)
{
    struct hotfix_value value = hotfix_pmix_get(process, key, HOTFIX_FROM_NODE);
    if (value.answer == HOTFIX_FOUND)
        return value;
    if (process.jobid == opal_proc_local_get()->proc_name.jobid &&
        hotfix_pmix_fetches_on_demand()) {
        /* The process may not have come so far yet. */
        value = hotfix_pmix_get(process, PML_NAME_KEY, HOTFIX_UNTIL_FOUND);
        free(value.bytes);
        return value.answer == HOTFIX_FOUND ? hotfix_pmix_get(process, key, HOTFIX_FROM_NODE)
                                            : (struct hotfix_value){.answer = value.answer};
    }
    return hotfix_pmix_get(process, key,
                           keys_have_arrived(process) ? HOTFIX_FROM_NODE : HOTFIX_FROM_OWNER);
}

/* A slow server is waited for. An error that lasts is some runtimes' word for a missing key. */
struct hotfix_value hotfix_look_up(opal_process_name_t process, const char *key)
{
    enum {
        MOST_FAILURES = 50
    };
    for (int failures = 0;; usleep(PAUSE_MICROSECONDS)) {
        struct hotfix_value value = try_to_look_up(process, key);
        if (value.answer == HOTFIX_FOUND || value.answer == HOTFIX_NOT_FOUND ||
            (value.answer == HOTFIX_FAILED && ++failures == MOST_FAILURES))
            return value;
    }
}
