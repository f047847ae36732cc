/* SPDX-License-Identifier: BSD-3-Clause */
/* fcoll/vulcan keeps what is left of a piece of the file in an int. A collective write crashes if a
 * rank has more than 2 GiB in a row for one aggregator, as with a large slab of an HDF5 dataset.
 * On 6.0 so does a read.
 *
 * ompio lists a rank's pieces through a function of the file. We cut the long ones in that list.
 *
 * Upstream: no report found. */
#include "common/host/patch.h"
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/view.h"

enum {
    LONGEST = 1 << 30
};

static mca_common_ompio_generate_current_file_view_fn_t stock_list;

static int list_short_pieces(ompio_file_t *ompio, size_t bytes, struct iovec **pieces, int *count)
{
    int status = stock_list(ompio, bytes, pieces, count), cut_count = 0;
    struct iovec *cut = status ? NULL : calloc((size_t)*count + bytes / LONGEST, sizeof *cut);
    if (!cut)
        return status;
    for (const struct iovec *piece = *pieces; piece < *pieces + *count; piece++)
        for (size_t done = 0; done < piece->iov_len; done += LONGEST)
            cut[cut_count++] = (struct iovec){(void *)((uintptr_t)piece->iov_base + done),
                                              OMPIO_MIN(piece->iov_len - done, LONGEST)};
    free(*pieces);
    *pieces = cut;
    *count = cut_count;
    return status;
}

/* It depends on where the aggregators' shares end. */
static enum hotfix_finding detect(struct file *file, const struct call *call)
{
    return bytes_in_file(file, call) > INT_MAX ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static ssize_t repair(struct file *file, const struct call *call)
{
    __typeof__(stock_list) *list = &HOTFIX_OMPIO(file->ompio, f_generate_current_file_view);
    stock_list = *list; /* it is the same for all files */
    HOTFIX_WRITE(*list, list_short_pieces);
    ssize_t status = pass_on(file, call);
    HOTFIX_WRITE(*list, stock_list);
    return status;
}

static const struct io_rule long_accesses = {.actions = ON(WRITE) |
                                                        (HOTFIX_OMPIO_VULCAN_READS ? ON(READ) : 0),
                                             .traits = AGGREGATED,
                                             .detect = detect,
                                             .repair = repair};

const struct io_fix write_all_over_2g_fix = {
    .base = {.id = FIX_write_all_over_2g},
    .rules = RULES(&long_accesses),
};
