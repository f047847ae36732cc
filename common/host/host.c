/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/host.h"

#include "ompi/runtime/params.h"

#include <stdio.h>
#include <string.h>

#pragma weak ompi_use_sparse_group_storage

/* A class whose fields the plugins read, and the sizes at which those are known to stay put. */
struct layout {
    const opal_class_t *class;
    size_t smallest, largest;
};

#define EXACTLY(type)                             \
    {                                             \
        &type##_class, sizeof(type), sizeof(type) \
    }

static void check_layouts(struct hotfix_release release, char *problem, size_t size)
{
    const struct layout layouts[] = {
        EXACTLY(opal_list_item_t),
        EXACTLY(ompi_datatype_t),
        EXACTLY(ompi_group_t),
        EXACTLY(ompi_op_t),
        EXACTLY(ompi_request_t),
        EXACTLY(ompi_win_t),
        {&ompi_communicator_t_class, hotfix_communicator_size(release),
         hotfix_communicator_size(release)},
        {&mca_coll_base_module_t_class,
         offsetof(mca_coll_base_module_t, coll_reduce_local) + 2 * sizeof(void *),
         sizeof(mca_coll_base_module_t) + HOTFIX_COLL_MODULE_GROWTH},
    };
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        const struct layout *layout = &layouts[i];
        size_t found = layout->class->cls_sizeof;
        if (found < layout->smallest || found > layout->largest) {
            snprintf(problem, size,
                     "%s takes %zu bytes in this Open MPI %d.%d.%d, and the plugins expect %zu",
                     layout->class->cls_name, found, release.major, release.minor, release.patch,
                     found < layout->smallest ? layout->smallest : layout->largest);
            return;
        }
    }
}

void hotfix_host_examine(struct hotfix_release *release, char *problem, size_t size)
{
    static const char prefix[] = "Open MPI v";
    char banner[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length;
    problem[0] = '\0';
    PMPI_Get_library_version(banner, &length);
    if (strncmp(banner, prefix, sizeof prefix - 1) != 0 ||
        !hotfix_release_parse(banner + sizeof prefix - 1, release))
        snprintf(problem, size, "the library calls itself \"%.60s\"", banner);
    else if (release->major != OMPI_MAJOR_VERSION || release->minor != OMPI_MINOR_VERSION)
        snprintf(problem, size, "this is Open MPI %d.%d.%d, and the plugins were built for %d.%d",
                 release->major, release->minor, release->patch, OMPI_MAJOR_VERSION,
                 OMPI_MINOR_VERSION);
    else if (OPAL_ENABLE_DEBUG || opal_object_t_class.cls_sizeof != sizeof(opal_object_t))
        snprintf(problem, size,
                 "this Open MPI is a debug build (its opal_object_t takes %zu bytes)",
                 opal_object_t_class.cls_sizeof);
    else if (&ompi_use_sparse_group_storage && ompi_use_sparse_group_storage)
        snprintf(problem, size,
                 "this Open MPI stores sparse groups (mpi_use_sparse_group_storage)");
    else
        check_layouts(*release, problem, size);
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
