/* Redirects one library's calls of a function in another, as the dynamic linker could have. */
#ifndef HOTFIX_HOST_OSC_IMPORTS_H
#define HOTFIX_HOST_OSC_IMPORTS_H

#include <stdbool.h>

/* The library that contains `code` will call `replacement` for `symbol`. `original` is set first.
 * False, and nothing changed, if it does not import that symbol. A second call does no harm. */
bool host_redirect_import(const void *code, const char *symbol, void *replacement, void **original);

/* The function that the library that contains `code` would get for `symbol`, or NULL. */
void *host_function_beside(const void *code, const char *symbol);

#endif
