/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/findings.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fnmatch.h>

/* The name of the innermost exported function on this thread's stack that matches, or NULL. */
static const char *find_on_stack(const char *pattern)
{
    enum {
        MOST_FRAMES = 64
    };
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    for (int i = 0; i < count; i++) {
        Dl_info place;
        if (dladdr((char *)frames[i] - 1, &place) && place.dli_sname &&
            fnmatch(pattern, place.dli_sname, FNM_EXTMATCH) == 0)
            return place.dli_sname;
    }
    return NULL;
}

bool is_called_from(const char *exported_function)
{
    return find_on_stack(exported_function) != NULL;
}

const char *current_mpi_call(void)
{
    const char *name = find_on_stack("?(P)MPI_*");
    if (name)
        return name + (name[0] == 'P');
    /* These calls may jump to the function that raises their error, and so leave no frame. */
    return is_called_from("ompi_errhandler_request_invoke") ? "MPI_Wait or MPI_Test"
                                                            : "no MPI call";
}
