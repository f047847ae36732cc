/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_fbtl_posix_progress takes a read of no bytes for a partial one, and posts it again for ever.
 * On 5.0 a blocking read goes the same way if it is in external32 or into device memory. On
 * 6.0 so does a collective one, if it takes fcoll/vulcan more than two cycles.
 *
 * We look at the reads just before stock does, and leave nothing to ask for in such a one.
 *
 * Upstream: no report found. */
#include "io_safefile/lib/descriptor.h"

static ssize_t watch(struct file *file, const struct call *call)
{
    struct transfer *transfer = call->transfer;
    if (transfer->is_posix && !transfer->writes &&
        hotfix_aio_is_at_end(transfer->request, (const void *)transfer->stock_progress,
                             repairs(file, FIX_iread_eof)) &&
        !transfer->is_noted) {
        transfer->is_noted = true;
        found(file, FIX_iread_eof, HOTFIX_HIT, call);
    }
    return pass_on(file, call);
}

static const struct io_rule polling = {.actions = ON(POLL), .traits = ALWAYS, .watch = watch};

const struct io_fix iread_eof_fix = {
    .base = {.id = FIX_iread_eof},
    .rules = RULES(&polling),
};
