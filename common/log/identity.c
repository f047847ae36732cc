/* SPDX-License-Identifier: BSD-3-Clause */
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

/* In a spawned process, "JOB.RANK:TAG" of the process that spawned it. Otherwise NULL. */
static const char *parent_port(void)
{
    return getenv("OMPI_PARENT_PORT");
}

bool hotfix_is_spawned(void)
{
    return parent_port() != NULL;
}

/* Open MPI's number for the job. Spawned processes take their parent's, and so count with it. */
static uint64_t job_number(void)
{
    if (hotfix_is_spawned())
        return strtoull(parent_port(), NULL, 10);
    bool has_launcher = getenv("PMIX_NAMESPACE") || hotfix_launch().ranks > 1;
    return has_launcher ? hotfix_runtime_self().jobid : nanoseconds_now();
}

/* The number has only 16 bits of the launcher's name, which is like "prterun-HOST-PID@JOB" or
 * "slurm.pmix.JOB.STEP". The mpirun of 4.1 gives just the number. */
static uint64_t with_launcher(uint64_t sum)
{
    const char *name = getenv("PMIX_NAMESPACE");
    uint64_t number = job_number();
    if (name && name[strspn(name, "0123456789")])
        sum = hotfix_checksum(sum, name, strcspn(name, "@"));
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
    uint64_t sum = with_launcher(hotfix_checksum(HOTFIX_EMPTY_CHECKSUM, &user, sizeof user));
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
        sum = with_text(sum, getenv(shared[i]));
    if (!hotfix_launch().is_on_one_node)
        return sum;
    for (size_t i = 0; i < sizeof shared_on_node / sizeof *shared_on_node; i++)
        sum = with_text(sum, getenv(shared_on_node[i]));
    return with_text(sum, hotfix_scheduler_job());
}
