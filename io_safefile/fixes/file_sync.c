/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_io_ompio_file_sync fails if any file of the process has a request, and not only this one. It
 * does so before a barrier, in which the other ranks then wait. It also fails on a file that is
 * open for reading, though MPI has a reader call it to see another's writes.
 *
 * We take the two steps that it has left out. A reader has nothing to flush.
 *
 * Upstream: no report found. */
#include "io_safefile/lib/descriptor.h"

static ssize_t watch(struct file *file, const struct call *call)
{
    ompio_file_t *ompio = file->ompio;
    ssize_t status = pass_on(file, call);
    bool only_reads = ompio->f_amode & MPI_MODE_RDONLY;
    /* No other failure has these codes. A transfer of this file's own is the program's error. */
    if ((status != MPI_ERR_OTHER && !(only_reads && status == MPI_ERR_ACCESS)) || file->moving ||
        !found(file, FIX_file_sync, HOTFIX_HIT, call))
        return status;
    if (only_reads)
        return MPI_SUCCESS;
    status = barrier(file);
    return status == OMPI_SUCCESS ? HOTFIX_OMPIO(ompio, f_fs)->fs_file_sync(ompio) : status;
}

static const struct io_rule syncing = {.actions = ON(SYNC), .traits = ALWAYS, .watch = watch};

const struct io_fix file_sync_fix = {
    .base = {.id = FIX_file_sync},
    .rules = RULES(&syncing),
};
