/* SPDX-License-Identifier: BSD-3-Clause */
/* The structures of Open MPI whose fields the plugins read. Open MPI records the size of each class
 * at run time, and a size that we do not know turns off the fixes that read that structure. */
#ifndef HOTFIX_HOST_LAYOUTS_H
#define HOTFIX_HOST_LAYOUTS_H

#include "common/release.h"

#include <stddef.h>

enum hotfix_layout {
    /* Lists, groups and communicators, which common/ reads for every fix. */
    READS_BASICS = 1 << 0,
    READS_DATATYPES = 1 << 1,
    READS_OPS = 1 << 2,
    READS_REQUESTS = 1 << 3,
    READS_WINDOWS = 1 << 4,
    READS_COLL_MODULES = 1 << 5
};

/* Whether one of `layouts` is unknown. If so, `why` says which, and what to do. */
bool hotfix_layouts_differ(struct hotfix_release release, unsigned layouts, char *why, size_t size);

#endif
