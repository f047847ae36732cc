/* SPDX-License-Identifier: BSD-3-Clause */
/* A plugin's life cycle, and which fixes apply to a communicator. */
#ifndef HOTFIX_PLUGIN_H
#define HOTFIX_PLUGIN_H

#include "common/events.h"
#include "common/fix.h"
#include "common/host/host.h"
#include "common/settings/job_settings.h"

#define HOTFIX_EXPORT __attribute__((visibility("default")))

/* The fields of mca_base_component_t that follow the framework's version macro. */
#define HOTFIX_COMPONENT(name)                                                \
    .mca_component_name = #name, .mca_component_major_version = HOTFIX_MAJOR, \
    .mca_component_minor_version = HOTFIX_MINOR, .mca_component_release_version = HOTFIX_PATCH

/* Call first in a component's register function. The host may be of any series or layout, so
 * until hotfix_open succeeds a component does nothing but register parameters. */
void hotfix_register(const mca_base_component_t *component);

/* The result of a component's open function. It declines if the host is unknown, or if the job
 * wants none of the plugin's fixes. If it succeeds, the plugin goes on to arm them (fix.h). */
int hotfix_open(enum hotfix_plugin plugin);

/* Arranges for this process's record and its log, once the pml framework is open. hotfix_open does
 * it for all plugins but the hook. */
void hotfix_join_job(void);

/* Call in the open function, for a setting that steers a fix of scope HOTFIX_PEERS. Those fixes
 * stand down in a job whose ranks give different values. */
void hotfix_require_same(long long value);

/* The last check of the host, possible once it has made its first communicator. If it fails,
 * every fix goes off. Call it, or hotfix_fixes_for, before reading a communicator's fields. */
bool hotfix_layout_holds(void);

/* The fixes that repair on `comm`: the local ones that are on, and those of scope HOTFIX_PEERS if
 * every member of both groups has the same. All members get the same answer about the latter.
 * It sends no message, but may visit each member: ask once for a communicator or window. */
hotfix_set hotfix_fixes_for(ompi_communicator_t *comm);

#endif
