/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Pack, MPI_Unpack and MPI_Startall reject a null pointer for a buffer or
 * an array of size 0, which is what an empty std::vector gives. We pass another address.
 *
 * Upstream: ompi#12199, for MPI_Startall only. */
#include "hook_hotfix/lib/arguments.h"

static __typeof__(&IN_WIDTH(MPI_Pack)) next_pack;
static __typeof__(&IN_WIDTH(MPI_Unpack)) next_unpack;
static __typeof__(&MPI_Startall) next_startall;

static inline void *accepted(const void *buffer, binding_count_t size)
{
    return !buffer && size == 0 && repairs_rejection(FIX_null_empty_buffers, "a null, empty buffer")
               ? empty_array()
               : (void *)buffer;
}

static int pack(const void *data, binding_count_t count, MPI_Datatype type, void *packed,
                binding_count_t size, binding_count_t *position, MPI_Comm comm)
{
    return next_pack(data, count, type, accepted(packed, size), size, position, comm);
}

static int unpack(const void *packed, binding_count_t size, binding_count_t *position, void *data,
                  binding_count_t count, MPI_Datatype type, MPI_Comm comm)
{
    return next_unpack(accepted(packed, size), size, position, data, count, type, comm);
}

static int startall(int count, MPI_Request requests[])
{
    return next_startall(count, accepted((void *)requests, count));
}

const struct library_fix IN_WIDTH(null_empty_buffers_fix) = {
    .base = {.id = FIX_null_empty_buffers},
    .hooks = HOOKS({COUNTED_HOOK(MPI_Pack, next_pack, pack)},
                   {COUNTED_HOOK(MPI_Unpack, next_unpack, unpack)},
                   {BINDING_HOOK(MPI_Startall, next_startall, startall),
                    .is_left_out = HOTFIX_LARGE_BINDINGS})};
