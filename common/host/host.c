/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/host.h"

#include "common/host/layouts.h"
#include "ompi/runtime/params.h"

#include <stdio.h>
#include <string.h>

#pragma weak ompi_use_sparse_group_storage

void hotfix_host_examine(struct hotfix_release *release, char *problem, size_t size)
{
    static const char prefix[] = "Open MPI v";
    char banner[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    const char *objection;
    int length;
    problem[0] = '\0';
    PMPI_Get_library_version(banner, &length);
    if (strncmp(banner, prefix, sizeof prefix - 1) != 0 ||
        !hotfix_release_parse(banner + sizeof prefix - 1, release))
        snprintf(problem, size, "the library calls itself \"%.60s\"; uninstall ompi-hotfix from it",
                 banner);
    else if (release->major != OMPI_MAJOR_VERSION || release->minor != OMPI_MINOR_VERSION)
        snprintf(problem, size,
                 "this is Open MPI %d.%d.%d, and the plugins were built for %d.%d; run "
                 "\"ompi-hotfix install\" for this Open MPI",
                 release->major, release->minor, release->patch, OMPI_MAJOR_VERSION,
                 OMPI_MINOR_VERSION);
    else if ((objection = hotfix_series_objection(banner + sizeof prefix - 1)))
        snprintf(problem, size, "%s", objection);
    else if (OPAL_ENABLE_DEBUG || opal_object_t_class.cls_sizeof != sizeof(opal_object_t))
        snprintf(problem, size,
                 "this Open MPI is a debug build (its opal_object_t takes %zu bytes); use one that "
                 "was configured without --enable-debug",
                 opal_object_t_class.cls_sizeof);
    else if (&ompi_use_sparse_group_storage && ompi_use_sparse_group_storage)
        snprintf(problem, size,
                 "this Open MPI stores sparse groups; set mpi_use_sparse_group_storage to 0");
    else
        hotfix_layouts_differ(*release, READS_BASICS, problem, size);
}

bool hotfix_host_communicators_match(void)
{
    ompi_communicator_t *null = MPI_COMM_NULL;
    return null->c_my_rank == MPI_PROC_NULL && (null->c_flags & OMPI_COMM_INTRINSIC) &&
           hotfix_comm_local_group(null) == MPI_GROUP_NULL &&
           hotfix_comm_remote_group(null) == MPI_GROUP_NULL &&
           HOTFIX_COMM_FIELD(null, error_handler) == MPI_ERRORS_ARE_FATAL &&
           hotfix_comm_collectives(null) == NULL;
}
