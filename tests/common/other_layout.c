/* SPDX-License-Identifier: BSD-3-Clause */
/* Preloaded, makes a real Open MPI look like a build with another layout: the class named in
 * GROW_CLASS becomes larger. Stock only allocates more for its objects. */
#include <dlfcn.h>
#include <stdlib.h>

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
