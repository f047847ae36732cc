/* SPDX-License-Identifier: BSD-3-Clause */
/* All writing to Open MPI's memory goes through this file. docs/architecture.md lists what is
 * written, and hotfix_verbose=1 prints each lasting change. No instruction is ever rewritten. */
#ifndef HOTFIX_HOST_PATCH_H
#define HOTFIX_HOST_PATCH_H

#include <stdbool.h>
#include <stddef.h>

/* The lasting changes of one owner, such as a fix. It starts as zeros. */
struct hotfix_patches {
    struct hotfix_patch *newest;
};

/* Copies the pointer at `entry` to `stock`, which may be NULL, and then puts `ours` there. False,
 * and nothing changed, if memory is short or the page stays read-only. An entry that holds `ours`
 * already is left alone. */
bool hotfix_replace(struct hotfix_patches *patches, void *entry, void *stock, void *ours,
                    const char *name);

/* The same for an entry of a function table, with the three types checked. */
#define HOTFIX_REPLACE(patches, entry, stock, ours)          \
    ((void)sizeof((stock) == (entry) && (entry) == &(ours)), \
     hotfix_replace(patches, &(entry), &(stock), (void *)(ours), #entry))

/* Makes the library that contains `code` call `ours` for `symbol`, as the dynamic linker could
 * have. `stock` is set first. False also if the library does not import that symbol. */
bool hotfix_redirect_import(struct hotfix_patches *patches, const void *code, const char *symbol,
                            void *stock, void *ours);

/* The same for libmpi, and on 6.0 also for libopen_mpi. After a failure, call hotfix_undo. */
bool hotfix_redirect_in_libmpi(struct hotfix_patches *patches, const char *symbol, void *stock,
                               void *ours);

struct hotfix_binding {
    const char *name; /* PMPI_X */
    void *stock, *ours;
    bool is_profiled[2]; /* MPI_X, and PMPI_X, lead elsewhere; hotfix_redirect_callers sets it */
};

/* Makes all other objects call `ours` wherever MPI_X or PMPI_X would lead them to `stock`. So a
 * profiler's MPI_X stays in front. False if a page stays read-only. Nothing is recorded, since an
 * object may be unloaded: hotfix_restore_callers looks for `ours` again. */
bool hotfix_redirect_callers(struct hotfix_binding *bindings, size_t count);
void hotfix_restore_callers(struct hotfix_binding *bindings, size_t count);

/* Puts back what was there, newest first. Call it while the changed tables still exist. An entry
 * that somebody has replaced since is left as it is. */
void hotfix_undo(struct hotfix_patches *patches);

/* For a field of one communicator, window, request or connection, which ends with that object, and
 * for a value that the caller puts back before it returns. These are too many to record. */
#define HOTFIX_WRITE(field, value) ((void)((field) = (value)))

/* The same for a flag that several threads may clear. It is true for the one that does. */
#define HOTFIX_CLEAR_FLAG(field, flag) \
    ((__atomic_fetch_and(&(field), ~(flag), __ATOMIC_RELAXED) & (flag)) != 0)

#endif
