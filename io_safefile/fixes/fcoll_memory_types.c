/* SPDX-License-Identifier: BSD-3-Clause */
/* fcoll/two_phase finds the blocks of one element in memory by dividing those of the whole buffer
 * by the count, which is one too few where an element's last block touches the next one's first.
 * fcoll/dynamic, and on 4.1 the reads of vulcan and dynamic_gen2, take a datatype without gaps and
 * with a lower bound of 0 to start at the buffer's address, though its data may lie elsewhere.
 *
 * We describe the same memory with a datatype that they get right.
 *
 * Upstream: no report found. */
#include "io_safefile/lib/descriptor.h"

#include "opal/util/arch.h"

enum {
    BLOCKS_AT_ONCE = 64
};

static size_t blocks_in(MPI_Datatype type, size_t count)
{
    struct iovec blocks[BLOCKS_AT_ONCE];
    size_t total = 0, bytes;
    opal_convertor_t *convertor = opal_convertor_create((int32_t)opal_local_arch, 0);
    if (!convertor)
        return 0;
    bool is_done = opal_convertor_prepare_for_send(convertor, &type->super, count, NULL) != 0;
    while (!is_done) {
        uint32_t found = BLOCKS_AT_ONCE;
        is_done = opal_convertor_raw(convertor, blocks, &found, &bytes) != 0;
        total += found;
    }
    OBJ_RELEASE(convertor);
    return total;
}

static bool may_hold_data(const struct file *file, const struct call *call)
{
    /* ompio hands the fcoll the converted bytes of an access in external32. */
    return call->count > 0 && call->type->super.size > 0 && !(file->traits & EXTERNAL32);
}

static ssize_t pass_as(struct file *file, struct call *call, int status, MPI_Datatype *type)
{
    if (status != OMPI_SUCCESS)
        return MPI_ERR_NO_MEM;
    ompi_datatype_commit(type);
    call->type = *type;
    ssize_t result = pass_on(file, call);
    ompi_datatype_destroy(type);
    return result;
}

static enum hotfix_finding detect_touching(struct file *file, const struct call *call)
{
    if (call->count < 2 || ompi_datatype_is_contiguous_memory_layout(call->type, 1) ||
        !may_hold_data(file, call) ||
        !HOTFIX_OMPIO_USES(file->ompio, f_fcoll_component, "two_phase"))
        return HOTFIX_SOUND;
    return blocks_in(call->type, 2) < 2 * blocks_in(call->type, 1) ? HOTFIX_HIT : HOTFIX_SOUND;
}

static ssize_t pass_as_one_element(struct file *file, const struct call *call)
{
    MPI_Datatype whole;
    struct call access = *call;
    access.count = 1;
    return pass_as(file, &access, ompi_datatype_create_contiguous(call->count, call->type, &whole),
                   &whole);
}

static bool trusts_lower_bound(const struct file *file, const struct call *call)
{
    ompio_file_t *ompio = file->ompio;
    if (call->action == WRITE)
        return HOTFIX_OMPIO_USES(ompio, f_fcoll_component, "dynamic");
    return HOTFIX_OMPIO_READS_TO_LOWER_BOUND &&
           (HOTFIX_OMPIO_USES(ompio, f_fcoll_component, "vulcan") ||
            HOTFIX_OMPIO_USES(ompio, f_fcoll_component, "dynamic") ||
            HOTFIX_OMPIO_USES(ompio, f_fcoll_component, "dynamic_gen2"));
}

static enum hotfix_finding detect_shifted(struct file *file, const struct call *call)
{
    const opal_datatype_t *type = &call->type->super;
    return type->true_lb != 0 && type->lb == 0 && type->ub == (ptrdiff_t)type->size &&
                   ompi_datatype_is_contiguous_memory_layout(call->type, 1) &&
                   may_hold_data(file, call) && trusts_lower_bound(file, call)
               ? HOTFIX_HIT
               : HOTFIX_SOUND;
}

static ssize_t pass_with_true_bound(struct file *file, const struct call *call)
{
    const opal_datatype_t *type = &call->type->super;
    MPI_Datatype moved;
    struct call access = *call;
    return pass_as(file, &access,
                   ompi_datatype_create_resized(call->type, type->true_lb, type->ub, &moved),
                   &moved);
}

static const struct io_rule touching = {.actions = ON(READ) | ON(WRITE),
                                        .traits = AGGREGATED,
                                        .detect = detect_touching,
                                        .repair = pass_as_one_element};
static const struct io_rule shifted = {.actions = ON(READ) | ON(WRITE),
                                       .traits = AGGREGATED,
                                       .detect = detect_shifted,
                                       .repair = pass_with_true_bound};

const struct io_fix fcoll_memory_types_fix = {
    .base = {.id = FIX_fcoll_memory_types},
    .rules = RULES(&touching, &shifted),
};
