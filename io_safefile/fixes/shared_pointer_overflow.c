/* SPDX-License-Identifier: BSD-3-Clause */
/* sharedfp/sm and sharedfp/lockedfile take the length of an access as an int. After one of 2 GiB
 * or more, or an ordered one whose ranks have that much together, the shared pointer is wrong, and
 * the next write lands on earlier data.
 *
 * We move the pointer ourselves. Only rank 0 learns the sum of an ordered access, so it always
 * does.
 *
 * Upstream: no report found. */
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/view.h"

static ssize_t watch(struct file *file, const struct call *call)
{
    const enum hotfix_id fix = FIX_shared_pointer_overflow;
    bool is_ordered = call->form & COLLECTIVE;
    MPI_Offset bytes = bytes_in_file(file, call), total = 0;
    if (HOTFIX_OMPIO_SM_POINTER_IS_WIDE &&
        HOTFIX_OMPIO_USES(file->ompio, f_sharedfp_component, "sm"))
        return pass_on(file, call);
    if (!repairs(file, fix)) {
        if (bytes > INT_MAX / (is_ordered ? file->ompio->f_size : 1))
            found(file, fix, bytes > INT_MAX ? HOTFIX_HIT : HOTFIX_EXPOSED, call);
        return pass_on(file, call);
    }
    if (is_ordered ? file->ompio->f_rank != 0 : bytes <= INT_MAX)
        return pass_on(file, call);
    struct call access = *call;
    int status = fix_offset(file, &access, &total);
    found(file, fix, total > INT_MAX ? HOTFIX_HIT : HOTFIX_SOUND, call);
    return status == MPI_SUCCESS ? pass_on(file, &access) : status;
}

static const struct io_rule accesses = {
    .actions = ON(READ) | ON(WRITE), .traits = SHARED, .watch = watch};

const struct io_fix shared_pointer_overflow_fix = {
    .base = {.id = FIX_shared_pointer_overflow},
    .rules = RULES(&accesses),
};
