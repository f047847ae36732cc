/* SPDX-License-Identifier: BSD-3-Clause */
/* With OMPI_REPRODUCE_RULES set, each process gives coll/tuned a rules file of its own, so that the
 * nodes need no shared directory. mpirun hands a variable with this prefix to all of them. */
#include "common/lib/kernel.h"
#include "reproducers/harness.h"

/* The format is that of ompi_coll_tuned_read_rules_config_file. A collective's line has its number,
 * one rule for 1 rank or more, one rule for 0 bytes or more, the algorithm and two parameters. */
static const char rules[] = "4\n"
                            "2   1 1  1 0  4 0 0\n"  /* MPI_Allreduce: the ring */
                            "3   1 1  1 0  3 0 0\n"  /* MPI_Alltoall: Bruck's */
                            "11  1 1  1 0  3 0 0\n"  /* MPI_Reduce: the pipeline */
                            "12  1 1  1 0  3 0 0\n"; /* MPI_Reduce_scatter: the ring */

__attribute__((constructor)) static void offer_rules(void)
{
    char path[64];
    if (!getenv("OMPI_REPRODUCE_RULES"))
        return;
    int file = hotfix_memory_file("rules");
    if (file < 0 || dprintf(file, "%s", rules) < 0)
        give_up("cannot make a rules file");
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    setenv("OMPI_MCA_coll_tuned_dynamic_rules_filename", path, 1);
}
