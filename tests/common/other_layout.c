/* SPDX-License-Identifier: BSD-3-Clause */
/* Preloaded, makes a real Open MPI look like a build with another layout: the class named in
 * GROW_CLASS becomes larger. Stock only allocates more for its objects. With CALL_ITSELF, the
 * library gives that text as its version. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

__attribute__((constructor)) static void grow(void)
{
    /* opal_class_t is four pointers, two ints, two pointers, and then the objects' size. */
    enum {
        SIZE_OFFSET = 6 * sizeof(void *) + 2 * sizeof(int)
    };
    const char *name = getenv("GROW_CLASS");
    char *class = name ? dlsym(RTLD_DEFAULT, name) : NULL;
    if (class)
        *(size_t *)(class + SIZE_OFFSET) += 128;
}

__attribute__((visibility("default"))) int PMPI_Get_library_version(char *text, int *length);

int PMPI_Get_library_version(char *text, int *length)
{
    int (*stock)(char *, int *) = dlsym(RTLD_NEXT, "PMPI_Get_library_version");
    const char *other = getenv("CALL_ITSELF");
    if (!other)
        return stock(text, length);
    *length = (int)strlen(other);
    memcpy(text, other, (size_t)*length + 1);
    return 0;
}
