/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/log/caller.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FRAMES = 64
};

static const struct link_map *object_at(const void *code)
{
    Dl_info ignored;
    struct link_map *object;
    return dladdr1(code, &ignored, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

/* libmpi, its bindings for other languages, and components, ours among them. */
static bool is_open_mpi(const struct link_map *object)
{
    const char *name = object ? basename(object->l_name) : "";
    return fnmatch("libmpi[._]*", name, 0) == 0 || fnmatch("mca_*.so", name, 0) == 0;
}

/* The loader's name for an object may be relative, or a link that is changed later. */
static bool find_mapped_file(uintptr_t address, struct hotfix_caller *caller)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char *row = NULL;
    size_t size;
    bool found = false;
    while (maps && !found && getline(&row, &size, maps) > 0) {
        uintptr_t start, end;
        found = sscanf(row, "%" SCNxPTR "-%" SCNxPTR, &start, &end) == 2 && start <= address &&
                address < end &&
                sscanf(row, "%*s %*s %*s %*s %" SCNu64 " %4095[^\n]", &caller->inode,
                       caller->object) == 2;
    }
    free(row);
    if (maps)
        fclose(maps);
    return found;
}

/* Open MPI calls us through libraries of any name, so the search starts from the outside. */
bool hotfix_find_caller(struct hotfix_caller *caller)
{
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES), outside = count;
    while (outside > 0 && !is_open_mpi(object_at(frames[outside - 1])))
        outside--;
    const struct link_map *object = outside < count ? object_at(frames[outside]) : NULL;
    if (!object)
        return false;
    /* A frame holds the address after the call, which may belong to the next line. */
    uintptr_t address = (uintptr_t)frames[outside] - 1;
    caller->offset = address - object->l_addr;
    return find_mapped_file(address, caller);
}
