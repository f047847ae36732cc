/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads how a loaded library reaches the functions of others. `code` is any address in it. */
#ifndef HOTFIX_HOST_IMPORTS_H
#define HOTFIX_HOST_IMPORTS_H

/* The pointer through which it calls `symbol`, or NULL if it imports none of that name. */
void **hotfix_import_slot(const void *code, const char *symbol);

/* The function that it would get for `symbol`, or NULL. */
void *hotfix_function_beside(const void *code, const char *symbol);

#endif
