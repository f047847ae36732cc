/* SPDX-License-Identifier: BSD-3-Clause */
/* Facts of Open MPI 4.1 that all plugins need. */
#ifndef HOTFIX_HOST_SERIES_H
#define HOTFIX_HOST_SERIES_H

#include "common/host/int_counts.h"
#include "common/release.h"

#define HOTFIX_SERIES 41
#define HOTFIX_COLL_API MCA_COLL_BASE_VERSION_2_0_0
#define HOTFIX_OSC_API OMPI_OSC_BASE_VERSION_3_0_0
#define HOTFIX_PML_API MCA_PML_BASE_VERSION_2_0_0

/* Why the plugins cannot serve this release of the series, or NULL. */
static inline const char *hotfix_series_objection(const char *version)
{
    (void)version;
    return NULL;
}

/* The communicator has one layout in the whole series. */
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

/* 4.1.2 put long and unsigned long in front of the last, wchar_t (ompi/mca/op/op.h). */
static inline size_t hotfix_op_kinds_in(struct hotfix_release release)
{
    return OMPI_OP_BASE_TYPE_LONG_DOUBLE_INT + (release.patch >= 2 ? 4 : 2);
}

static inline ptrdiff_t hotfix_comm_shift(void)
{
    return 0;
}

#endif
