#include "osc_ucxfix/lib/own_window/ucp_library.h"

#include <dlfcn.h>

struct ucp_library ucp;

/* In the dynamic linker's order for osc/ucx's own calls, so that a tool that wraps UCP sees ours.
 */
static void *find(void *library, const char *name)
{
    void *global = dlsym(RTLD_DEFAULT, name);
    return global ? global : dlsym(library, name);
}

bool ucp_library_find(void)
{
    /* The handle is kept, so that the library outlives osc/ucx. */
    void *library = dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD);
    bool complete = library != NULL;
#define FIND(name) complete = complete && (ucp.name = find(library, "ucp_" #name));
    UCP_FUNCTIONS(FIND)
#undef FIND
    return complete;
}
