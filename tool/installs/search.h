/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds installs of Open MPI by their bin/ompi_info. It runs nothing. */
#ifndef TOOL_INSTALLS_SEARCH_H
#define TOOL_INSTALLS_SEARCH_H

#include "tool/lib/support.h"

/* The prefixes under `directories`, and those that module files there name. With none, it searches
 * PATH and the usual places of module systems, Spack, EasyBuild and conda. Sorted, without links.
 */
struct list find_installs(struct list directories);

#endif
