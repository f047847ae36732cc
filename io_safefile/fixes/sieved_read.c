/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_fbtl_posix_preadv_datasieving reads a span, and copies the pieces out of it. It never gets
 * past a piece that is longer than a span, and drops the pieces after one that starts before the
 * span. Up to 4.1.4 it also stops reading where the last piece ends, though ranks that read the
 * same bytes can give it one that ends later.
 *
 * We cut the batch into runs that have no such piece.
 *
 * Upstream: ompi#10546 is the last case, fixed by commit c9c83fea4c in 4.1.5; no report found for
 * the others. */
#include "io_safefile/lib/batches.h"
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/view.h"

static int end_of_run(const struct batch *batch, int first)
{
    const hotfix_piece *pieces = batch->pieces;
    size_t longest = longest_span();
    bool minds_nesting = hotfix_ompio_misses_nested_pieces();
    int end = first + 1;
    if (pieces[first].length > longest)
        return end;
    while (end < batch->count && pieces[end].length <= longest &&
           hotfix_piece_start(&pieces[end]) >= hotfix_piece_start(&pieces[end - 1]) &&
           !(minds_nesting && hotfix_piece_end(&pieces[end]) < hotfix_piece_end(&pieces[end - 1])))
        end++;
    return end;
}

/* This spares most batches a walk over their pieces. With overlaps the last may not end last. */
static bool is_surely_even(const struct file *file, const struct batch *batch)
{
    bool may_overlap = (file->traits & AGGREGATED) || tiles_overlap(file);
    MPI_Offset reach =
        hotfix_piece_end(&batch->pieces[batch->count - 1]) - hotfix_piece_start(batch->pieces);
    return !may_overlap && (size_t)reach <= longest_span();
}

/* It depends on where stock's spans end. */
static enum hotfix_finding detect(struct file *file, const struct call *call)
{
    if (!file->is_posix || is_surely_even(file, call->batch))
        return HOTFIX_SOUND;
    return is_sieved(file, call->batch) && end_of_run(call->batch, 0) < call->batch->count
               ? HOTFIX_EXPOSED
               : HOTFIX_SOUND;
}

static ssize_t repair(struct file *file, const struct call *call)
{
    ssize_t total = 0;
    for (int first = 0, end; first < call->batch->count; first = end) {
        end = end_of_run(call->batch, first);
        struct batch run = part_of(call->batch, first, end);
        ssize_t result = pass_batch(file, call, &run);
        if (result < 0)
            return result;
        total += result;
    }
    return total;
}

static const struct io_rule sieving = {
    .actions = ON(READ_BATCH), .traits = SEVERAL_PIECES, .detect = detect, .repair = repair};

const struct io_fix sieved_read_fix = {
    .base = {.id = FIX_sieved_read},
    .rules = RULES(&sieving),
};
