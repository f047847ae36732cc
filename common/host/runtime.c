/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/runtime.h"

#include "common/host/exchange.h"

#include "ompi/runtime/params.h"

#include <stdlib.h>

/* Only a 5.0 that was built with fault tolerance has it. */
extern bool ompi_ftmpi_enabled; // NOLINT(readability-redundant-declaration)
#pragma weak ompi_ftmpi_enabled

opal_process_name_t hotfix_runtime_self(void)
{
    return opal_proc_local_get()->proc_name;
}

static struct hotfix_value of_whole_job(const char *key)
{
    opal_process_name_t job = {.jobid = hotfix_runtime_self().jobid, .vpid = OPAL_VPID_WILDCARD};
    return hotfix_pmix_get(job, key, HOTFIX_FROM_NODE);
}

static char *with_terminator(struct hotfix_value value)
{
    char *text = value.answer == HOTFIX_FOUND ? realloc(value.bytes, value.size + 1) : NULL;
    if (text)
        text[value.size] = '\0';
    else
        free(value.bytes);
    return text;
}

uint32_t hotfix_runtime_job_size(void)
{
    static uint32_t size;
    if (!size)
        size = of_whole_job("pmix.job.size").number;
    return size ? size : 1;
}

bool hotfix_runtime_is_on_this_node(uint32_t rank)
{
    char *list = with_terminator(of_whole_job("pmix.lpeers")); /* such as "0,1,2" */
    bool found = false;
    for (char *item = list, *end; item && !found; item = *end == ',' ? end + 1 : NULL)
        found = strtoul(item, &end, 10) == rank && end != item;
    free(list);
    return found;
}

char *hotfix_runtime_hostname(opal_process_name_t process)
{
    return with_terminator(hotfix_pmix_get(process, "pmix.hname", HOTFIX_FROM_NODE));
}

void hotfix_runtime_publish(const char *key, const void *data, size_t size)
{
    hotfix_pmix_put(key, data, size);
}

char *hotfix_runtime_fetch_if_published(opal_process_name_t process, const char *key)
{
    return with_terminator(hotfix_look_up(process, key));
}

/* Under PMIx 5.0.2's gds/shmem2, a later session gets our record for one of stock's keys. */
void hotfix_runtime_prepare_next_session(void)
{
#ifdef MPI_SESSION_NULL
    if (getenv("PMIX_GDS_MODULE"))
        setenv("PMIX_GDS_MODULE", "hash", true);
#endif
}

bool hotfix_tolerates_faults(void)
{
    return &ompi_ftmpi_enabled && ompi_ftmpi_enabled;
}

bool hotfix_runtime_may_lose_ranks(void)
{
    return ompi_async_mpi_finalize || hotfix_tolerates_faults();
}
