/* SPDX-License-Identifier: BSD-3-Clause */
/* An aggregator that sieves writes back the holes as it has read them, and so undoes a write to a
 * hole in between. That may be the next write of a rank that has left the call, a nonblocking write
 * that is still moving, or another aggregator's: fcoll/vulcan can give the same rank both ends of
 * the data. fbtl/posix's locks, where it takes any, leave out whole blocks.
 *
 * write_all_refused keeps the ranks in the call until all is written. Without that and without
 * locks, we do not sieve. We finish a rank's own transfers first, and sieve the two ends apart.
 *
 * Upstream: ompi#12718; commit 6973c4701a in 4.1.7 and commit 0f1fea8f22 in 5.0.6 added locks on
 * local file systems. */
#include "common/host/patch.h"
#include "io_safefile/lib/batches.h"
#include "io_safefile/lib/descriptor.h"

static enum hotfix_finding detect_transfers(struct file *file, const struct call *call)
{
    (void)call;
    return file->moving && file->is_posix ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static ssize_t finish_first(struct file *file, const struct call *call)
{
    finish_transfers(file);
    return pass_on(file, call);
}

static enum hotfix_finding detect_unguarded(struct file *file, const struct call *call)
{
    /* With several groups of ranks, their aggregators' pieces interleave. */
    bool is_one_group = HOTFIX_OMPIO(file->ompio, f_procs_per_group) == file->ompio->f_size;
    bool is_guarded =
        is_one_group && (has_everywhere(file, FIX_write_all_refused) || driver_locks(file));
    return !is_guarded && is_sieved(file, call->batch) ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static ssize_t write_unsieved(struct file *file, const struct call *call)
{
    __typeof__(file->ompio->f_flags) *flags = &HOTFIX_OMPIO(file->ompio, f_flags);
    HOTFIX_WRITE(*flags, *flags & ~OMPIO_COLLECTIVE_OP);
    ssize_t result = pass_on(file, call);
    HOTFIX_WRITE(*flags, *flags | OMPIO_COLLECTIVE_OP);
    return result;
}

/* vulcan cuts the data into stripes, of which one aggregator has at most the first and the last.
 * Those two are no longer than one stripe together, so the others lie in a gap of at least half
 * the batch's span, which covers its middle. Returns the piece after such a gap, or 0. */
static int after_foreign_stripes(const struct batch *batch)
{
    const hotfix_piece *pieces = batch->pieces;
    MPI_Offset start = hotfix_piece_start(pieces);
    MPI_Offset half = (hotfix_piece_end(&pieces[batch->count - 1]) - start) / 2;
    int low = 0, high = batch->count - 1;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(hotfix_piece_start(&pieces[middle]) < start + half ? &low : &high) = middle;
    }
    return hotfix_piece_start(&pieces[high]) - hotfix_piece_end(&pieces[low]) >= half ? high : 0;
}

static enum hotfix_finding detect_both_ends(struct file *file, const struct call *call)
{
    return HOTFIX_OMPIO(file->ompio, f_num_aggrs) > 1 && after_foreign_stripes(call->batch) &&
                   is_sieved(file, call->batch)
               ? HOTFIX_EXPOSED
               : HOTFIX_SOUND;
}

static ssize_t write_ends_apart(struct file *file, const struct call *call)
{
    int cut = after_foreign_stripes(call->batch);
    struct batch first = part_of(call->batch, 0, cut);
    struct batch last = part_of(call->batch, cut, call->batch->count);
    ssize_t before = pass_batch(file, call, &first);
    ssize_t after = before < 0 ? before : pass_batch(file, call, &last);
    return after < 0 ? after : before + after;
}

static const struct io_rule own_transfers = {
    .actions = ON(WRITE), .traits = AGGREGATED, .detect = detect_transfers, .repair = finish_first};
static const struct io_rule next_writes = {.actions = ON(WRITE_BATCH),
                                           .traits = SEVERAL_PIECES,
                                           .detect = detect_unguarded,
                                           .repair = write_unsieved};
static const struct io_rule other_aggregators = {.actions = ON(WRITE_BATCH),
                                                 .traits = SEVERAL_PIECES,
                                                 .detect = detect_both_ends,
                                                 .repair = write_ends_apart};

const struct io_fix write_all_race_fix = {
    .base = {.id = FIX_write_all_race},
    .rules = RULES(&own_transfers, &next_writes, &other_aggregators),
};
