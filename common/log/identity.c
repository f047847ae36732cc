#include "common/log/identity.h"

#include "common/host/launch.h"
#include "common/host/runtime.h"
#include "common/lib/checksum.h"
#include "common/lib/clock.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t with_text(uint64_t sum, const char *text)
{
    return text ? hotfix_checksum(sum, text, strlen(text) + 1) : sum;
}

const char *hotfix_scheduler_job(void)
{
    const char *slurm = getenv("SLURM_JOB_ID"), *pbs = getenv("PBS_JOBID");
    return slurm ? slurm : pbs ? pbs : getenv("LSB_JOBID");
}

/* In a spawned process, "NAMESPACE.RANK:TAG" of the process that spawned it. Otherwise NULL. */
static const char *parent_port(void)
{
    return getenv("OMPI_PARENT_PORT");
}

bool hotfix_is_spawned(void)
{
    return parent_port() != NULL;
}

/* The launcher's name for the job. Spawned processes take their parent's, and count with it. */
static uint64_t launcher_name(uint64_t sum)
{
    const char *parent = parent_port(), *own = getenv("PMIX_NAMESPACE");
    const char *end = parent ? strrchr(parent, '.') : NULL;
    if (end)
        return hotfix_checksum(sum, parent, (size_t)(end - parent));
    if (own)
        return hotfix_checksum(sum, own, strlen(own));
    /* The job was started through PMI-1 or PMI-2, or is one process without a launcher. */
    uint64_t number = hotfix_launch().ranks > 1 ? hotfix_runtime_self().jobid : nanoseconds_now();
    return hotfix_checksum(sum, &number, sizeof number);
}

/* A launcher's names come round again with its process ids, so whatever else the ranks are sure to
 * share goes in too. */
uint64_t hotfix_run_name(void)
{
    static const char *const shared[] = {"OMPI_MCA_orte_precondition_transports", "SLURM_JOB_ID",
                                         "SLURM_RESTART_COUNT"};
    static const char *const shared_on_node[] = {"PMIX_SERVER_URI2", "PMIX_SERVER_TMPDIR"};
    uid_t user = geteuid();
    uint64_t sum = launcher_name(hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, &user, sizeof user));
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
        sum = with_text(sum, getenv(shared[i]));
    if (!hotfix_launch().is_on_one_node)
        return sum;
    for (size_t i = 0; i < sizeof shared_on_node / sizeof *shared_on_node; i++)
        sum = with_text(sum, getenv(shared_on_node[i]));
    return with_text(sum, hotfix_scheduler_job());
}
