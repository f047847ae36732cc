/* SPDX-License-Identifier: BSD-3-Clause */
/* Facts of Open MPI 5.0 that all plugins need. */
#ifndef HOTFIX_HOST_SERIES_H
#define HOTFIX_HOST_SERIES_H

#include "common/host/int_counts.h"
#include "common/release.h"

#define HOTFIX_SERIES 50
#define HOTFIX_COLL_API MCA_COLL_BASE_VERSION_2_4_0
#define HOTFIX_OSC_API OMPI_OSC_BASE_VERSION_3_0_0
#define HOTFIX_PML_API MCA_PML_BASE_VERSION_2_1_0

/* Why the plugins cannot serve this release of the series, or NULL. */
static inline const char *hotfix_series_objection(const char *version)
{
    (void)version;
    return NULL;
}

/* 5.0.7 put c_index_vec into the middle of the communicator (ompi/communicator/communicator.h). The
 * headers of this build may be from before that or after it. */
static inline size_t hotfix_communicator_size(struct hotfix_release release)
{
    const size_t with_padding = 16;
    return sizeof(ompi_communicator_t) + (release.patch >= 7 ? with_padding : 0) -
           (OMPI_RELEASE_VERSION >= 7 ? with_padding : 0);
}

/* How far the fields after that one lie from where the headers have them. */
static inline ptrdiff_t hotfix_comm_shift(void)
{
    return (ptrdiff_t)ompi_communicator_t_class.cls_sizeof - (ptrdiff_t)sizeof(ompi_communicator_t);
}

/* 5.0.10 put coll_revoke_local behind the functions (ompi/mca/coll/coll.h). */
static inline size_t hotfix_coll_module_size(struct hotfix_release release)
{
    return offsetof(mca_coll_base_module_t, coll_reduce_local) +
           (release.patch >= 10 ? 3 : 2) * sizeof(void *);
}

static inline size_t hotfix_op_kinds_in(struct hotfix_release release)
{
    (void)release;
    return OMPI_OP_BASE_TYPE_MAX;
}

#endif
