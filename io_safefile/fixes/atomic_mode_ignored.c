/* SPDX-License-Identifier: BSD-3-Clause */
/* 4.1 accepts atomic mode and takes no lock for it. 5.0 locks each batch, but an access can have
 * many: it is cut up by size, for external32, for device memory, and among aggregators. A process's
 * nonblocking accesses also release each other's locks, and an access fails if the kernel sees a
 * deadlock between the locks of two files.
 *
 * We hold 5.0's kind of lock over the whole access, and finish that before we return. If all ranks
 * have the fix, each does its own part of a collective access.
 *
 * Upstream: no report found; commit 615f4efdc6, which is in 5.0.0, added the lock for each batch.
 */
#include "io_safefile/lib/batches.h"
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/view.h"

static enum hotfix_finding detect(struct file *file, const struct call *call)
{
    (void)call;
    return file->ompio->f_size > 1 && file->is_posix ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static void tell_of_missing_locks(void)
{
    static atomic_flag has_told = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_told))
        hotfix_say_once("a file is in atomic mode, but its file system refuses locks. Overlapping "
                        "accesses to it may mix.");
}

static ssize_t repair(struct file *file, const struct call *call)
{
    struct call access = *call;
    bool aggregates = traits_of(file, call) & AGGREGATED;
    /* A rank that held a lock would keep the aggregators from writing. */
    if (aggregates && !has_everywhere(file, FIX_atomic_mode_ignored))
        return pass_on(file, call);
    int status = fix_offset(file, &access, NULL);
    if (status != MPI_SUCCESS || (access.form & SHARED))
        return status != MPI_SUCCESS ? status : pass_on(file, call);
    if (!(access.form & NONBLOCKING))
        access.form &= ~COLLECTIVE;

    MPI_Offset start = start_of(file, &access), bytes = bytes_in_file(file, &access);
    bool is_forbidden =
        file->ompio->f_amode & (call->action == WRITE ? MPI_MODE_RDONLY : MPI_MODE_WRONLY);
    if (bytes == 0 || start < 0 || view_is_empty(file) || is_forbidden)
        return pass_on(file, &access);
    bool locked = lock_file(file, call->action == WRITE, offset_of(file, start),
                            offset_of(file, start + bytes - 1) + 1);
    if (!locked)
        tell_of_missing_locks();
    ssize_t result = pass_on(file, &access);
    if (locked)
        unlock_file(file);
    return result;
}

static ssize_t move_at_once(struct file *file, const struct call *call)
{
    const struct batch *batch = call->batch;
    if (!batch->request)
        return pass_on(file, call);
    struct batch blocking = part_of(batch, 0, batch->count);
    ssize_t result = pass_batch(file, NULL, &blocking);
    if (result < 0)
        return result;
    end_unposted(batch->request, (size_t)result);
    return OMPI_SUCCESS;
}

static const struct io_rule accesses = {
    .actions = ON(READ) | ON(WRITE), .traits = ATOMIC, .detect = detect, .repair = repair};
static const struct io_rule batches = {
    .actions = ON(READ_BATCH) | ON(WRITE_BATCH), .traits = LOCKED, .watch = move_at_once};

const struct io_fix atomic_mode_ignored_fix = {
    .base = {.id = FIX_atomic_mode_ignored},
    .rules = RULES(&accesses, &batches),
};
