/* SPDX-License-Identifier: BSD-3-Clause */
/* How a fix of libmpi itself describes itself to the engine.
 *
 * A fix is a list of hooks, and whatever its arm function does. A hook puts a function of the fix
 * in front of one of Open MPI's, so a fix costs nothing at any other call. The same hooks serve
 * both modes: they record what they find, and repair if count_repair says so. */
#ifndef HOOK_HOTFIX_DESCRIPTOR_H
#define HOOK_HOTFIX_DESCRIPTOR_H

#include "common/findings.h"
#include "common/host/binding_widths.h"
#include "common/plugin.h"

/* Make one with a macro below. Several fixes may hook one function. A call then passes them from
 * the end of the catalogue to its start. */
struct library_hook {
    enum hotfix_way way;
    const char *name;
    void *entry; /* of a table */
    void *next;  /* the variable in which the engine puts the function to go on to */
    void *ours;
    bool is_left_out; /* in a series whose function is sound, or takes other arguments */
};

/* The compiler checks the variable and our function against the type of Open MPI's. */
#define HOOK_FUNCTIONS(type, variable, function) \
    .next = (1 ? &(variable) : (type *)0), .ours = (void *)(1 ? (function) : (type)0)

/* An entry of a table that libmpi exports, such as ompi_request_functions.req_wait. */
#define TABLE_HOOK(place, next, ours)                          \
    .way = HOTFIX_BY_TABLE, .name = #place, .entry = &(place), \
    HOOK_FUNCTIONS(__typeof__(place), next, ours)

/* libmpi's own calls of a function that it or libopen-pal exports. */
#define IMPORT_HOOK(function, next, ours) \
    .way = HOTFIX_BY_IMPORT, .name = #function, HOOK_FUNCTIONS(__typeof__(&(function)), next, ours)

/* The same for a function whose declaration varies, with the type of the variable `next`. */
#define RETYPED_IMPORT_HOOK(function, next, ours) \
    .way = HOTFIX_BY_IMPORT, .name = #function, HOOK_FUNCTIONS(__typeof__(next), next, ours)

/* Everybody else's calls of MPI_X, which `function` names, and of PMPI_X. The hook's own calls of
 * PMPI_X go straight to libmpi. */
#define BINDING_HOOK(function, next, ours)          \
    .way = HOTFIX_BY_CALLER, .name = "P" #function, \
    HOOK_FUNCTIONS(__typeof__(&(function)), next, ours)

/* The same for a call that takes a count: MPI_X, or MPI_X_c where the file is compiled for that.
 * Such a fix names its descriptor IN_WIDTH(ID_fix). */
#define COUNTED_HOOK(function, next, ours) EXPANDED_HOOK(IN_WIDTH(function), next, ours)
#define EXPANDED_HOOK(function, next, ours) BINDING_HOOK(function, next, ours)

#define HOOKS(...) ((const struct library_hook[]){__VA_ARGS__, {0}})

struct library_fix {
    /* It is armed just before the start-up exchange: the datatypes and operations exist and the pml
     * is chosen, but there is no request or communicator yet, and the part framework is not open.
     * It is disarmed when every other framework has closed. MPI Sessions may repeat this. */
    struct hotfix_fix base;
    bool early; /* arm it as the hook opens, before any other framework of libmpi */
    const struct library_hook *hooks; /* put in place after base.arm has succeeded; may be NULL */
};

#endif
