/* SPDX-License-Identifier: BSD-3-Clause */
/* mca_io_ompio_file_preallocate reads the file's data and writes it back, both through rank 0's
 * view and file pointer and without seeking in between. So it overwrites data or doubles the file,
 * and fails on a file that is open for writing only. Each rank also decides by itself, from a size
 * that rank 0 is changing, which collective steps to take.
 *
 * We take the same steps as stock, so that other ranks may lack the fix. Rank 0 writes at absolute
 * offsets. If all ranks have the fix, they first agree on the size.
 *
 * Upstream: no report found. */
#include "io_safefile/lib/batches.h"
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/stock.h"
#include "io_safefile/lib/view.h"

#include <fcntl.h>

enum {
    STOCK_PIECE = 32 << 20,
    PIECE = 4 << 20
};

static enum hotfix_finding detect(const struct file *file, MPI_Offset size, MPI_Offset wanted)
{
    if (size > wanted)
        return HOTFIX_SOUND;
    if (size > 0 && (size == wanted || (file->ompio->f_amode & MPI_MODE_WRONLY)))
        return HOTFIX_HIT;
    bool has_view = HOTFIX_OMPIO(file->ompio, f_flags) & OMPIO_FILE_VIEW_IS_SET;
    if (size > STOCK_PIECE && !has_view && start_of(file, &(struct call){0}) == 0)
        return HOTFIX_HIT;
    return size > 0 || has_view || file->ompio->f_size > 1 ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

/* The data is written back, as stock means to, since the file may be sparse. */
static int fill(struct file *file, MPI_Offset size, MPI_Offset wanted)
{
    bool can_read =
        !(file->ompio->f_amode & MPI_MODE_WRONLY) ||
        (ompio_parameter("overwrite_amode") && !(file->ompio->f_amode & MPI_MODE_SEQUENTIAL));
    char *buffer = malloc(PIECE);
    int status = buffer ? MPI_SUCCESS : MPI_ERR_NO_MEM;
    for (MPI_Offset start = can_read ? 0 : size; start < wanted && !status; start += PIECE) {
        size_t length = (size_t)OMPIO_MIN(wanted - start, PIECE);
        ssize_t present = start < size ? stock_read_span(file, buffer, start, length) : 0;
        if (present < 0) {
            status = MPI_ERR_IO;
            break;
        }
        memset(buffer + present, 0, length - (size_t)present);
        hotfix_piece piece = piece_at(buffer, start, length);
        if (pass_batch(file, NULL, &(struct batch){.writes = true, .pieces = &piece, .count = 1}) !=
            (ssize_t)length)
            status = file->failure ? file->failure : MPI_ERR_IO;
    }
    free(buffer);
    return status;
}

static ssize_t preallocate(struct file *file, const struct call *call)
{
    ompio_file_t *ompio = file->ompio;
    MPI_Offset wanted = call->offset;
    if (!repairs(file, FIX_file_preallocate)) {
        found(file, FIX_file_preallocate, detect(file, file_size(file), wanted), call);
        return pass_on(file, call);
    }
    finish_transfers(file);
    int status = COLLECTIVE_ON(ompio->f_comm, bcast, &wanted, 1, OMPI_OFFSET_DATATYPE, 0);
    MPI_Offset size = file_size(file);
    bool is_agreed = has_everywhere(file, FIX_file_preallocate);
    if (is_agreed && status == OMPI_SUCCESS)
        status = COLLECTIVE_ON(ompio->f_comm, allreduce, MPI_IN_PLACE, &size, 1,
                               OMPI_OFFSET_DATATYPE, MPI_MAX);
    if (status != OMPI_SUCCESS || wanted != call->offset || size < 0)
        return wanted != call->offset ? MPI_ERR_NOT_SAME : MPI_ERR_IO;
    if (size > wanted)
        return MPI_SUCCESS;

    found(file, FIX_file_preallocate, detect(file, size, wanted), call);
    if (ompio->f_rank == 0)
        status = ompio->f_amode & MPI_MODE_RDONLY ? MPI_ERR_READ_ONLY : fill(file, size, wanted);
    /* Stock uses the program's communicator here. */
    COLLECTIVE_ON(is_agreed ? ompio->f_comm : file->handle->f_comm, bcast, &status, 1, MPI_INT, 0);
    if (!is_agreed && size < wanted)
        HOTFIX_OMPIO(ompio, f_fs)->fs_file_set_size(ompio, wanted);
    return status;
}

static const struct io_rule preallocation = {
    .actions = ON(PREALLOCATE), .traits = ALWAYS, .watch = preallocate};

const struct io_fix file_preallocate_fix = {
    .base = {.id = FIX_file_preallocate},
    .rules = RULES(&preallocation),
};
