/* SPDX-License-Identifier: BSD-3-Clause */
/* Facts of Open MPI 6.0 that all plugins need. */
#ifndef HOTFIX_HOST_SERIES_H
#define HOTFIX_HOST_SERIES_H

#include "common/host/6.0/large_counts.h"
#include "common/release.h"

#include <string.h>

#define HOTFIX_SERIES 60
#define HOTFIX_COLL_API MCA_COLL_BASE_VERSION_3_0_0
#define HOTFIX_OSC_API OMPI_OSC_BASE_VERSION_4_0_0
#define HOTFIX_PML_API MCA_PML_BASE_VERSION_2_1_0

/* Only this series has it. It is weak, so that the plugins load in another. */
#pragma weak PMPI_Abi_get_version

/* The series is not final, and most of its function tables record no size that we could check. So
 * the library, and the headers of this build, must be of the one release that we have run. */
static inline const char *hotfix_series_objection(const char *version)
{
    static const char seen[] = "6.0.0rc2,";
    int major = -1, minor = -1;
    if (strncmp(version, seen, sizeof seen - 1) != 0 || OMPI_RELEASE_VERSION != 0 ||
        strcmp(OMPI_GREEK_VERSION, "rc2") != 0)
        return "of the 6.0 series the plugins know only 6.0.0rc2; install a later ompi-hotfix";
    /* In libmpi_abi, the calls that we make would take other handles than ours. */
    PMPI_Abi_get_version(&major, &minor);
    return major < 0 ? NULL : "this program uses the standard ABI; compile it with the usual mpicc";
}

static inline size_t hotfix_communicator_size(struct hotfix_release release)
{
    (void)release;
    return sizeof(ompi_communicator_t);
}

static inline size_t hotfix_coll_module_size(struct hotfix_release release)
{
    (void)release;
    return sizeof(mca_coll_base_module_t);
}

static inline size_t hotfix_op_kinds_in(struct hotfix_release release)
{
    (void)release;
    return OMPI_OP_BASE_TYPE_MAX;
}

static inline ptrdiff_t hotfix_comm_shift(void)
{
    return 0;
}

#endif
