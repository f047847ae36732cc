/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/lib/converting.h"

#include "common/external32/convert.h"
#include "io_safefile/lib/stock.h"
#include "io_safefile/lib/view.h"

enum {
    PIECE = 1 << 20
};

struct progress {
    struct hotfix_external32_window window;
    struct file *file;
    const struct call *access;
    size_t left; /* to ask stock for */
    int status;
};

static size_t move(struct hotfix_external32_window *window, char *bytes, size_t length)
{
    struct progress *progress = (struct progress *)window;
    MPI_Status status = {0};
    length = OMPIO_MIN(length, progress->left);
    if (length == 0)
        return 0;
    progress->status = (int)pass_on(progress->file, &(struct call){
                                                        .action = progress->access->action,
                                                        .next_rule = progress->access->next_rule,
                                                        .buffer = bytes,
                                                        .count = (hotfix_io_count)length,
                                                        .type = MPI_BYTE,
                                                        .status = &status,
                                                    });
    progress->left = status._ucount == length ? progress->left - length : 0;
    return status._ucount;
}

static int convert_at_own_pointer(struct file *file, const struct call *access, size_t bytes)
{
    size_t room = OMPIO_MIN(bytes, PIECE), converted = 0;
    struct progress progress = {{malloc(room), room, 0, move}, file, access, bytes, MPI_SUCCESS};
    int status = progress.window.bytes
                     ? hotfix_external32_stream(access->action == WRITE, access->buffer,
                                                (size_t)access->count, access->type,
                                                &progress.window, &converted)
                     : MPI_ERR_NO_MEM;
    free(progress.window.bytes);
    if (access->status != MPI_STATUS_IGNORE)
        access->status->_ucount = converted;
    return progress.status ? progress.status : status;
}

/* A piece may end inside an etype, which only the rank's own file pointer can follow. */
ssize_t convert_in_pieces(struct file *file, const struct call *access)
{
    struct call placed = *access;
    int status = fix_offset(file, &placed, NULL);
    if (status != MPI_SUCCESS || (placed.form & SHARED))
        return status != MPI_SUCCESS ? status : pass_on(file, access);
    MPI_Offset before, bytes = bytes_in_file(file, access);
    STOCK(get_position)(file->handle, &before);
    if (placed.form & AT_OFFSET)
        status = STOCK(seek)(file->handle, placed.offset, MPI_SEEK_SET);
    if (status == MPI_SUCCESS)
        status = convert_at_own_pointer(file, access, (size_t)bytes);
    bool advances = status == MPI_SUCCESS && !(placed.form & AT_OFFSET);
    STOCK(seek)(file->handle, before + (advances ? bytes / etype_size(file) : 0), MPI_SEEK_SET);
    return status;
}
