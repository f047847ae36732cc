/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/layouts.h"

#include "common/host/op_tables.h"

#include <stdio.h>

/* The sizes of a class at which its fields are known to be where the plugins look for them. */
struct layout {
    enum hotfix_layout kind;
    const opal_class_t *class;
    size_t expected, also;
};

#define AS_IN_HEADERS(type) &type##_class, sizeof(type), sizeof(type)

bool hotfix_layouts_differ(struct hotfix_release release, unsigned layouts, char *why, size_t size)
{
    const size_t communicator = hotfix_communicator_size(release);
    const struct layout known[] = {
        {READS_BASICS, AS_IN_HEADERS(opal_list_item_t)},
        {READS_BASICS, AS_IN_HEADERS(ompi_group_t)},
        {READS_BASICS, &ompi_communicator_t_class, communicator, communicator},
        {READS_DATATYPES, AS_IN_HEADERS(ompi_datatype_t)},
        {READS_OPS, &ompi_op_t_class, hotfix_op_size(hotfix_op_kinds_in(release)),
         sizeof(ompi_op_t)},
        {READS_REQUESTS, AS_IN_HEADERS(ompi_request_t)},
        {READS_WINDOWS, AS_IN_HEADERS(ompi_win_t)},
        {READS_COLL_MODULES, &mca_coll_base_module_t_class, hotfix_coll_module_size(release),
         sizeof(mca_coll_base_module_t)},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        size_t found = known[i].class->cls_sizeof;
        if (!(known[i].kind & layouts) || found == known[i].expected || found == known[i].also)
            continue;
        snprintf(why, size,
                 "%s takes %zu bytes in this Open MPI %d.%d.%d, and the plugins expect %zu; build "
                 "ompi-hotfix with --with-ompi-source=TARBALL from this Open MPI's own source",
                 known[i].class->cls_name, found, release.major, release.minor, release.patch,
                 known[i].expected);
        return true;
    }
    return false;
}
