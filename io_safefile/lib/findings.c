/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/lib/findings.h"

#include "common/findings.h"
#include "io_safefile/lib/batches.h"

#include <stdio.h>

enum {
    NAME_SIZE = 40
};

static const char *name_access(char name[NAME_SIZE], bool writes, unsigned form)
{
    const char *ending = form & COLLECTIVE ? "_all" : "";
    if (form & SHARED)
        ending = form & COLLECTIVE ? "_ordered" : "_shared";
    snprintf(name, NAME_SIZE, "MPI_File_%s%s%s%s%s",
             (form & (NONBLOCKING | SPLIT)) == NONBLOCKING ? "i" : "", writes ? "write" : "read",
             form & AT_OFFSET ? "_at" : "", ending, form & SPLIT ? "_begin" : "");
    return name;
}

/* A file's name is the program's data, so it is left out. */
static void describe(const struct file *file, enum hotfix_id fix, enum hotfix_finding finding,
                     const struct call *call)
{
    static const char *const names[ACTION_COUNT] = {
        [OPEN] = "MPI_File_open",
        [SEEK] = "MPI_File_seek",
        [GET_BYTE_OFFSET] = "MPI_File_get_byte_offset",
        [SET_VIEW] = "MPI_File_set_view",
        [GET_TYPE_EXTENT] = "MPI_File_get_type_extent",
        [PREALLOCATE] = "MPI_File_preallocate",
        [SYNC] = "MPI_File_sync",
    };
    char name[NAME_SIZE];
    switch (call->action) {
    case READ:
    case WRITE:
        hotfix_describe(fix, finding, name_access(name, call->action == WRITE, file->form),
                        "ompio, %lld of a type of %zu bytes", (long long)call->count,
                        call->type->super.size);
        break;
    case READ_BATCH:
    case WRITE_BATCH:
    case FAILED_BATCH:
        hotfix_describe(
            fix, finding,
            file->form ? name_access(name, call->batch->writes, file->form) : current_mpi_call(),
            "ompio, %zu bytes in %d pieces", bytes_of_batch(call->batch), call->batch->count);
        break;
    case POLL:
    case FREE_REQUEST:
        hotfix_describe(fix, finding,
                        name_access(name, call->transfer->writes, call->transfer->form),
                        "ompio, %zu bytes", call->transfer->bytes);
        break;
    default:
        hotfix_describe(fix, finding,
                        call->form & SHARED   ? "MPI_File_seek_shared"
                        : names[call->action] ? names[call->action]
                                              : current_mpi_call(),
                        "ompio");
    }
}

bool found(struct file *file, enum hotfix_id fix, enum hotfix_finding finding,
           const struct call *call)
{
    if (hotfix_found(fix, finding))
        describe(file, fix, finding, call);
    if (finding == HOTFIX_SOUND || !repairs(file, fix))
        return false;
    hotfix_count(fix);
    HOTFIX_VERBOSE(HOTFIX_VERBOSE_CALLS, "%s repairs a call", hotfix_catalogue[fix].id);
    return true;
}
