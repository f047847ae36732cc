#include "osc_ucxfix/own/ucp_library.h"

#include <dlfcn.h>

struct ucp_library ucp;

bool ucp_library_find(void)
{
    /* The handle is kept, so that the library outlives osc/ucx. */
    void *library = dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD);
    bool complete = library != NULL;
#define FIND(name) complete = complete && (ucp.name = dlsym(library, "ucp_" #name));
    UCP_FUNCTIONS(FIND)
#undef FIND
    return complete;
}
