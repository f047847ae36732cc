/* SPDX-License-Identifier: BSD-3-Clause */
/* Every MCA parameter of the plugins. It needs no MPI, so the plugins and the tool share it. */
#ifndef HOTFIX_PARAMETERS_H
#define HOTFIX_PARAMETERS_H

#include "common/catalogue.h"

enum hotfix_parameter {
    PARAMETER_disable,
    PARAMETER_enable,
    PARAMETER_mode,
    PARAMETER_observe,
    PARAMETER_redirect_imports,
    PARAMETER_log,
    PARAMETER_report,
    PARAMETER_verbose,
    /* Those above are for all plugins, and each of those below is for one. */
    COMMON_PARAMETER_COUNT,
    PARAMETER_coll_priority = COMMON_PARAMETER_COUNT,
    PARAMETER_osc_rdma_table_wait,
    PARAMETER_pml_early_limit,
    PARAMETER_pml_connect_timeout,
    PARAMETER_pml_link_timeout_ms,
    PARAMETER_COUNT
};

enum hotfix_parameter_kind {
    TAKES_FIXES,
    TAKES_MODE,
    TAKES_PLACE,
    TAKES_LEVEL, /* also "true", and a number above the highest level */
    TAKES_INTEGER,
    TAKES_BYTES,
    TAKES_SECONDS,
    TAKES_MILLISECONDS
};

struct hotfix_parameter_entry {
    const char *name;
    enum hotfix_parameter_kind kind;
    const char *by_default;
    long long least, most; /* of a number */
    const char *help;
};

extern const struct hotfix_parameter_entry hotfix_parameters[PARAMETER_COUNT];

#endif
