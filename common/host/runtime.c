#include "common/host/runtime.h"

#include "common/host/pmix_calls.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

opal_process_name_t hotfix_runtime_self(void)
{
    return opal_proc_local_get()->proc_name;
}

static opal_process_name_t whole_job(void)
{
    return (opal_process_name_t){.jobid = hotfix_runtime_self().jobid, .vpid = OPAL_VPID_WILDCARD};
}

static char *from_node(opal_process_name_t process, const char *key)
{
    size_t size;
    return hotfix_pmix_get(process, key, HOTFIX_FROM_NODE, &size);
}

static uint32_t number(opal_process_name_t process, const char *key, uint32_t otherwise)
{
    size_t size = 0;
    char *bytes = hotfix_pmix_get(process, key, HOTFIX_FROM_NODE, &size);
    uint32_t value = otherwise;
    if (bytes && size == sizeof value)
        memcpy(&value, bytes, size);
    free(bytes);
    return value;
}

uint32_t hotfix_runtime_job_size(void)
{
    static uint32_t size;
    if (!size)
        size = number(whole_job(), "pmix.job.size", 1);
    return size;
}

uint32_t hotfix_runtime_next_program(void)
{
    /* mpirun lists each executable's share of the ranks. Other launchers start only one. */
    const char *shares = getenv("OMPI_APP_CTX_NUM_PROCS");
    uint32_t next = 0;
    while (shares && next <= hotfix_runtime_self().vpid) {
        char *end;
        next += (uint32_t)strtoul(shares, &end, 10);
        shares = end == shares ? NULL : end;
    }
    return shares ? next : hotfix_runtime_job_size();
}

char *hotfix_runtime_node_ranks(void)
{
    return from_node(whole_job(), "pmix.lpeers");
}

char *hotfix_runtime_hostname(opal_process_name_t process)
{
    return from_node(process, "pmix.hname");
}

void hotfix_runtime_publish(const char *key, const void *data, size_t size)
{
    hotfix_pmix_put(key, data, size);
}

char *hotfix_runtime_fetch(opal_process_name_t process, const char *key, size_t *size)
{
    size_t unwanted;
    return hotfix_pmix_get(process, key, HOTFIX_UNTIL_FOUND, size ? size : &unwanted);
}

char *hotfix_runtime_fetch_if_published(opal_process_name_t process, const char *key)
{
    size_t size;
    char *value = from_node(process, key);
    if (value)
        return value;
    if (process.jobid == hotfix_runtime_self().jobid && hotfix_pmix_fetches_on_demand()) {
        /* The peer may not have published yet. In this mode every rank names its pml, so there
         * is something certain to wait for. */
        free(hotfix_runtime_fetch(process, "pml.base.2.0", NULL));
        return from_node(process, key);
    }
    bool complete = hotfix_pmix_node_has_all_of(process);
    return hotfix_pmix_get(process, key, complete ? HOTFIX_FROM_NODE : HOTFIX_FROM_OWNER, &size);
}

void hotfix_runtime_abort(void)
{
    /* MPI_Abort is not allowed during MPI_Init. The launcher ends the other ranks. */
    _exit(EXIT_FAILURE);
}
