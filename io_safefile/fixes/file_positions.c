/* SPDX-License-Identifier: BSD-3-Clause */
/* ompio converts wrongly between offsets in the file and positions in a view. A seek to
 * MPI_SEEK_END misses the end of a view with holes, and in older releases that of a long file. The
 * shared pointer's ignores the view, and so does MPI_DISPLACEMENT_CURRENT. MPI_File_get_byte_offset
 * counts within the filetype in an int.
 *
 * We convert, and give stock the result. If all ranks have the fix, none reads or moves the shared
 * pointer for these calls before the others' earlier accesses have.
 *
 * Upstream: ompi#12952 is the long file, fixed by commit 5afde40b1c in 4.1.8 and commit 3bb18ec7fc
 * in 5.0.7; no report found for the rest. */
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/stock.h"
#include "io_safefile/lib/view.h"

/* The first etype that starts after the file's last byte. */
static MPI_Offset end_of_view(const struct file *file, MPI_Offset size)
{
    return (position_of(file, size) + etype_size(file) - 1) / etype_size(file);
}

static ssize_t seek_to(struct file *file, const struct call *call, MPI_Offset position)
{
    struct call absolute = *call;
    absolute.offset = position;
    absolute.whence = MPI_SEEK_SET;
    return pass_on(file, &absolute);
}

static void wait_for_earlier_accesses(struct file *file)
{
    if (has_everywhere(file, FIX_file_positions))
        barrier(file);
}

/* Only rank 0 moves the shared pointer. */
static ssize_t seek_shared(struct file *file, const struct call *call)
{
    wait_for_earlier_accesses(file);
    MPI_Offset size =
        call->whence == MPI_SEEK_END && file->ompio->f_rank == 0 ? file_size(file) : -1;
    if (size < 0 || end_of_view(file, size) * etype_size(file) == size ||
        !found(file, FIX_file_positions, HOTFIX_HIT, call))
        return pass_on(file, call);
    return seek_to(file, call, end_of_view(file, size) + call->offset);
}

static ssize_t seek(struct file *file, const struct call *call)
{
    if (call->form & SHARED)
        return seek_shared(file, call);
    MPI_Offset size = call->whence == MPI_SEEK_END ? file_size(file) : -1, before = 0, reached = -1;
    if (size < 0)
        return pass_on(file, call);
    STOCK(get_position)(file->handle, &before);
    ssize_t status = pass_on(file, call);
    STOCK(get_position)(file->handle, &reached);
    MPI_Offset right = end_of_view(file, size) + call->offset;
    if (status == MPI_SUCCESS ? reached == right : right < 0)
        return status;
    /* Another rank may be appending. */
    if (!found(file, FIX_file_positions, file_size(file) == size ? HOTFIX_HIT : HOTFIX_EXPOSED,
               call))
        return status;
    seek_to(file, call, before);
    return seek_to(file, call, right);
}

static ssize_t set_view(struct file *file, const struct call *call)
{
    MPI_Offset position;
    if (call->offset != MPI_DISPLACEMENT_CURRENT || !(file->ompio->f_amode & MPI_MODE_SEQUENTIAL) ||
        !hotfix_has_shared_pointer(file->ompio))
        return pass_on(file, call);
    wait_for_earlier_accesses(file);
    if (view_is_empty(file) || STOCK(get_position_shared)(file->handle, &position) != MPI_SUCCESS)
        return pass_on(file, call);
    struct call absolute = *call;
    position *= etype_size(file);
    absolute.offset = offset_of(file, position);
    bool is_wrong = (absolute.offset != position || hotfix_ompio_lacks_current_displacement()) &&
                    found(file, FIX_file_positions, HOTFIX_HIT, call);
    return pass_on(file, is_wrong ? &absolute : call);
}

static enum hotfix_finding detect_long_filetype(struct file *file, const struct call *call)
{
    return call->offset >= 0 && !view_is_empty(file) &&
                   HOTFIX_OMPIO_VIEW(file->ompio, f_view_size) > INT_MAX
               ? HOTFIX_EXPOSED
               : HOTFIX_SOUND;
}

static ssize_t get_byte_offset(struct file *file, const struct call *call)
{
    *call->answer = offset_of(file, call->offset * etype_size(file));
    return MPI_SUCCESS;
}

static const struct io_rule seeking = {.actions = ON(SEEK), .traits = ALWAYS, .watch = seek};
static const struct io_rule displacement = {
    .actions = ON(SET_VIEW), .traits = ALWAYS, .watch = set_view};
static const struct io_rule byte_offset = {.actions = ON(GET_BYTE_OFFSET),
                                           .traits = ALWAYS,
                                           .detect = detect_long_filetype,
                                           .repair = get_byte_offset};

const struct io_fix file_positions_fix = {
    .base = {.id = FIX_file_positions},
    .rules = RULES(&seeking, &displacement, &byte_offset),
};
