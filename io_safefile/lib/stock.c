/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/lib/stock.h"

#include "common/host/patch.h"
#include "io_safefile/lib/batches.h"

#include <errno.h>

#define DATA call->buffer, call->count, call->type

/* Reads and writes have the same forms. */
#define DEFINE_STOCK_ACCESS(function, verb)                                      \
    static int function(ompi_file_t *handle, const struct call *call)            \
    {                                                                            \
        MPI_Offset offset = call->offset;                                        \
        switch (call->form) {                                                    \
        case 0:                                                                  \
            return STOCK(verb)(handle, DATA, call->status);                      \
        case AT_OFFSET:                                                          \
            return STOCK(verb##_at)(handle, offset, DATA, call->status);         \
        case SHARED:                                                             \
            return STOCK(verb##_shared)(handle, DATA, call->status);             \
        case COLLECTIVE:                                                         \
            return STOCK(verb##_all)(handle, DATA, call->status);                \
        case COLLECTIVE | AT_OFFSET:                                             \
            return STOCK(verb##_at_all)(handle, offset, DATA, call->status);     \
        case COLLECTIVE | SHARED:                                                \
            return STOCK(verb##_ordered)(handle, DATA, call->status);            \
        case NONBLOCKING:                                                        \
            return STOCK(i##verb)(handle, DATA, call->request);                  \
        case NONBLOCKING | AT_OFFSET:                                            \
            return STOCK(i##verb##_at)(handle, offset, DATA, call->request);     \
        case NONBLOCKING | SHARED:                                               \
            return STOCK(i##verb##_shared)(handle, DATA, call->request);         \
        case NONBLOCKING | COLLECTIVE:                                           \
            return STOCK(i##verb##_all)(handle, DATA, call->request);            \
        case NONBLOCKING | COLLECTIVE | AT_OFFSET:                               \
            return STOCK(i##verb##_at_all)(handle, offset, DATA, call->request); \
        case SPLIT | NONBLOCKING | COLLECTIVE:                                   \
            return STOCK(verb##_all_begin)(handle, DATA);                        \
        case SPLIT | NONBLOCKING | COLLECTIVE | AT_OFFSET:                       \
            return STOCK(verb##_at_all_begin)(handle, offset, DATA);             \
        default:                                                                 \
            return STOCK(verb##_ordered_begin)(handle, DATA);                    \
        }                                                                        \
    }

DEFINE_STOCK_ACCESS(stock_read, read)
DEFINE_STOCK_ACCESS(stock_write, write)

static int stock_access(struct file *file, const struct call *call)
{
    file->traits |= traits_of(file, call) & AGGREGATED;
    int status = (call->action == WRITE ? stock_write : stock_read)(file->handle, call);
    file->traits &= ~AGGREGATED;
    return status;
}

static int refreshed(struct file *file, int status)
{
    file_refresh(file);
    return status;
}

ssize_t stock_call(struct file *file, const struct call *call)
{
    ompi_file_t *handle = file->handle;
    switch (call->action) {
    case OPEN:
        return STOCK(open)(call->opening->comm, call->opening->name, call->opening->mode,
                           call->info, handle);
    case CLOSE:
        return STOCK(close)(handle);
    case READ:
    case WRITE:
        return stock_access(file, call);
    case END_SPLIT: /* all six wait for the same request */
        return STOCK(write_all_end)(handle, call->buffer, call->status);
    case SEEK:
        return (call->form & SHARED ? STOCK(seek_shared) : STOCK(seek))(handle, call->offset,
                                                                        call->whence);
    case GET_POSITION:
        return STOCK(get_position)(handle, call->answer);
    case GET_BYTE_OFFSET:
        return STOCK(get_byte_offset)(handle, call->offset, call->answer);
    case SET_VIEW:
        return refreshed(file, STOCK(set_view)(handle, call->offset, call->view->etype,
                                               call->view->filetype, call->view->representation,
                                               call->info));
    case GET_VIEW:
        return STOCK(get_view)(handle, call->answer, &call->view->etype, &call->view->filetype,
                               call->view->representation);
    case GET_TYPE_EXTENT:
        return STOCK(get_type_extent)(handle, call->type, call->buffer);
    case SET_SIZE:
        file->min_size = 0;
        return STOCK(set_size)(handle, call->offset);
    case PREALLOCATE:
        return STOCK(preallocate)(handle, call->offset);
    case SET_ATOMICITY:
        return refreshed(file, STOCK(set_atomicity)(handle, (int)call->offset));
    case SYNC:
        file->min_size = 0;
        return STOCK(sync)(handle);
    case FREE_REQUEST:
        return call->transfer->stock_free(call->request);
    case POLL:
        return call->transfer->stock_progress((mca_ompio_request_t *)call->transfer->request);
    default:
        return call->batch->result;
    }
}

static ssize_t call_driver(const struct file *file, const struct batch *batch)
{
    const mca_fbtl_base_module_t *driver = file->stock_driver;
    errno = 0;
    if (batch->request)
        return (batch->writes ? driver->fbtl_ipwritev : driver->fbtl_ipreadv)(file->ompio,
                                                                              batch->request);
    return (batch->writes ? driver->fbtl_pwritev : driver->fbtl_preadv)(file->ompio);
}

static ssize_t call_driver_without_locks(const struct file *file, const struct batch *batch)
{
    ompio_file_t *ompio = file->ompio;
    __typeof__(ompio->f_flags) flags = HOTFIX_OMPIO(ompio, f_flags);
    int atomicity = HOTFIX_OMPIO(ompio, f_atomicity);
    HOTFIX_WRITE(HOTFIX_OMPIO(ompio, f_flags),
                 (flags & ~OMPIO_LOCK_ENTIRE_FILE) | OMPIO_LOCK_NEVER);
    HOTFIX_WRITE(HOTFIX_OMPIO(ompio, f_atomicity), 0);
    ssize_t result = call_driver(file, batch);
    HOTFIX_WRITE(HOTFIX_OMPIO(ompio, f_flags), flags);
    HOTFIX_WRITE(HOTFIX_OMPIO(ompio, f_atomicity), atomicity);
    return result;
}

/* The driver takes its pieces from the file. */
ssize_t stock_batch(struct file *file, const struct batch *batch)
{
    ompio_file_t *ompio = file->ompio;
    struct batch before = current_batch(ompio, batch->writes, NULL);
    HOTFIX_WRITE(HOTFIX_OMPIO(ompio, f_io_array), batch->pieces);
    HOTFIX_WRITE(HOTFIX_OMPIO(ompio, f_num_of_io_entries), batch->count);
    ssize_t result =
        file->traits & LOCKED ? call_driver_without_locks(file, batch) : call_driver(file, batch);
    HOTFIX_WRITE(HOTFIX_OMPIO(ompio, f_io_array), before.pieces);
    HOTFIX_WRITE(HOTFIX_OMPIO(ompio, f_num_of_io_entries), before.count);
    return result;
}

ssize_t stock_read_span(struct file *file, void *memory, MPI_Offset start, size_t length)
{
    size_t done = 0;
    for (ssize_t got = 1; got > 0 && done < length; done += (size_t)got) {
        hotfix_piece rest =
            piece_at((char *)memory + done, start + (MPI_Offset)done, length - done);
        got = stock_batch(file, &(struct batch){.pieces = &rest, .count = 1});
        if (got < 0)
            return got;
    }
    return (ssize_t)done;
}
