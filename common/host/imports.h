/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads how a loaded library reaches the functions of others. `code` is any address in it. */
#ifndef HOTFIX_HOST_IMPORTS_H
#define HOTFIX_HOST_IMPORTS_H

#include <stdbool.h>
#include <stddef.h>

/* The pointer through which it calls `symbol`, or NULL if it imports none of that name. */
void **hotfix_import_slot(const void *code, const char *symbol);

/* The function that it would get for `symbol`, or NULL. */
void *hotfix_function_beside(const void *code, const char *symbol);

/* Its own function of that name, whatever else is loaded, or NULL. */
void *hotfix_own_function(const void *code, const char *symbol);

/* An address in the library that has MPI's C bindings, and one in that with their internals. Both
 * are in libmpi, until 6.0 moves the second to libopen_mpi. Both count as libmpi here. */
const void *hotfix_code_of_bindings(void);
const void *hotfix_code_of_internals(void);

/* The function that the program would get for `symbol`, or NULL. */
void *hotfix_global_function(const char *symbol);

bool hotfix_in_same_object(const void *code, const void *other);

/* Whether it lies in libmpi or in one of its components. */
bool hotfix_is_in_open_mpi(const void *address);

/* The bytes of an exported function, or 0. */
size_t hotfix_function_size(const void *function);

/* Keeps it loaded until the process ends. */
void hotfix_keep_loaded(const void *code);

/* A number that grows whenever an object is loaded. */
unsigned long long hotfix_objects_loaded(void);

struct hotfix_import {
    const char *symbol;
    void **slot;
    bool is_unbound; /* the loader will fill it at the first call */
};

/* Visits each import of MPI* and PMPI* in all objects but libmpi and this plugin, until `visit`
 * returns false. No object is loaded or unloaded meanwhile, so `visit` must not call dlsym. */
bool hotfix_each_mpi_import(bool (*visit)(struct hotfix_import import, void *data), void *data);

#endif
