/* SPDX-License-Identifier: BSD-3-Clause */
/* Open MPI's MCA variables, by the names that users know, such as "btl_tcp_links". */
#ifndef HOTFIX_HOST_VARIABLES_H
#define HOTFIX_HOST_VARIABLES_H

#include "common/host/headers.h"

struct hotfix_variable {
    void *storage; /* where its owner keeps the value; NULL if there is no such variable */
    int index;
    bool is_default;
};

/* Works on a host of any series or layout. */
__attribute__((format(printf, 1, 2))) struct hotfix_variable
hotfix_variable(const char *name_format, ...);

/* The storage, or NULL if the variable is missing or of another type. */
void *hotfix_storage_as(struct hotfix_variable variable, mca_base_var_type_t type);

#endif
