/* SPDX-License-Identifier: BSD-3-Clause */
/* Lets a fix edit the modules that topo/basic and topo/treematch make for distributed graphs. */
#ifndef HOOK_HOTFIX_GRAPH_MODULES_H
#define HOOK_HOTFIX_GRAPH_MODULES_H

#include "common/host/topologies.h"
#include "hook_hotfix/lib/descriptor.h"

/* Gets a new module's functions. The framework then puts its own wherever there is NULL. */
typedef void graph_editor(mca_topo_base_dist_graph_module_2_2_0_t *functions);

/* For an arm function, whose result it gives. */
const char *edit_graph_modules(enum hotfix_id fix, graph_editor *edit);

/* For a disarm function. It stops all editors. */
void stop_editing_graph_modules(void);

#endif
