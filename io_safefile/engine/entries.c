/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/engine/entries.h"

#include "common/host/patch.h"
#include "io_safefile/lib/stock.h"

/* A repair may take several calls of stock, between which no other thread may come. */
static void enter(struct file *file)
{
    if (opal_using_threads())
        pthread_mutex_lock(&file->mutex);
}

/* `uncounted` is the status of a call for which stock reports what was asked for, or NULL. */
static inline int leave(struct file *file, int status, MPI_Status *uncounted)
{
    int failure = file->failure ? take_failure(file) : MPI_SUCCESS;
    if (failure && uncounted)
        uncounted->_ucount = 0;
    if (opal_using_threads())
        pthread_mutex_unlock(&file->mutex);
    return failure ? failure : status;
}

__attribute__((noinline)) static int run(ompi_file_t *handle, const struct call *call)
{
    struct file *file = file_of(handle);
    enter(file);
    file->form = call->form;
    file->type = call->type;
    file->size_is_fresh = false;
    int status = (int)pass_on(file, call);
    file->form = 0;
    return leave(file, status, call->form & COLLECTIVE ? call->status : NULL);
}

#define RUN(...) run(handle, &(struct call){__VA_ARGS__})
#define DATA .buffer = (void *)buffer, .count = count, .type = type

#define DATA_PARAMETERS(buffer_type) buffer_type buffer, hotfix_io_count count, MPI_Datatype type

/* A blocking access without aggregators goes straight to stock, unless the file's mode triggers a
 * rule. */
static inline bool is_plain(const struct file *file, enum action action, unsigned form)
{
    return !(file->traits & file->triggers[action]) && !((form & COLLECTIVE) && file->aggregates);
}

#define PLAIN(name, what, how, buffer_type)                                       \
    static int safefile_##name(ompi_file_t *handle, DATA_PARAMETERS(buffer_type), \
                               MPI_Status *status)                                \
    {                                                                             \
        struct file *file = file_of(handle);                                      \
        if (!is_plain(file, what, how))                                           \
            return RUN(.action = (what), .form = (how), DATA, .status = status);  \
        enter(file);                                                              \
        return leave(file, STOCK(name)(handle, buffer, count, type, status),      \
                     (how)&COLLECTIVE ? status : NULL);                           \
    }
#define PLAIN_AT(name, what, how, buffer_type)                                              \
    static int safefile_##name(ompi_file_t *handle, MPI_Offset offset,                      \
                               DATA_PARAMETERS(buffer_type), MPI_Status *status)            \
    {                                                                                       \
        struct file *file = file_of(handle);                                                \
        if (!is_plain(file, what, how))                                                     \
            return RUN(.action = (what), .form = AT_OFFSET | (how), .offset = offset, DATA, \
                       .status = status);                                                   \
        enter(file);                                                                        \
        return leave(file, STOCK(name)(handle, offset, buffer, count, type, status), NULL); \
    }

/* `result` is the last parameter, status or request. */
#define OTHER(name, what, how, buffer_type, result)                               \
    static int safefile_##name(ompi_file_t *handle, DATA_PARAMETERS(buffer_type), \
                               __typeof__((struct call){0}.result) last)          \
    {                                                                             \
        return RUN(.action = (what), .form = (how), DATA, .result = last);        \
    }
#define OTHER_AT(name, what, how, buffer_type, result)                                  \
    static int safefile_##name(ompi_file_t *handle, MPI_Offset offset,                  \
                               DATA_PARAMETERS(buffer_type),                            \
                               __typeof__((struct call){0}.result) last)                \
    {                                                                                   \
        return RUN(.action = (what), .form = AT_OFFSET | (how), .offset = offset, DATA, \
                   .result = last);                                                     \
    }
#define BEGIN(name, what, how, buffer_type)                                                   \
    static int safefile_##name(ompi_file_t *handle, DATA_PARAMETERS(buffer_type))             \
    {                                                                                         \
        return RUN(.action = (what), .form = SPLIT | NONBLOCKING | COLLECTIVE | (how), DATA); \
    }
#define BEGIN_AT(name, what, buffer_type)                                                  \
    static int safefile_##name(ompi_file_t *handle, MPI_Offset offset,                     \
                               DATA_PARAMETERS(buffer_type))                               \
    {                                                                                      \
        return RUN(.action = (what), .form = SPLIT | NONBLOCKING | COLLECTIVE | AT_OFFSET, \
                   .offset = offset, DATA);                                                \
    }

/* Each line is safefile_NAME. */
#define ACCESSES(PLAIN, PLAIN_AT, OTHER, OTHER_AT, BEGIN, BEGIN_AT)                 \
    PLAIN(read, READ, 0, void *)                                                    \
    PLAIN_AT(read_at, READ, 0, void *)                                              \
    OTHER(read_shared, READ, SHARED, void *, status)                                \
    OTHER(read_all, READ, COLLECTIVE, void *, status)                               \
    PLAIN_AT(read_at_all, READ, COLLECTIVE, void *)                                 \
    OTHER(read_ordered, READ, COLLECTIVE | SHARED, void *, status)                  \
    OTHER(iread, READ, NONBLOCKING, void *, request)                                \
    OTHER_AT(iread_at, READ, NONBLOCKING, void *, request)                          \
    OTHER(iread_shared, READ, NONBLOCKING | SHARED, void *, request)                \
    OTHER(iread_all, READ, NONBLOCKING | COLLECTIVE, void *, request)               \
    OTHER_AT(iread_at_all, READ, NONBLOCKING | COLLECTIVE, void *, request)         \
    BEGIN(read_all_begin, READ, 0, void *)                                          \
    BEGIN_AT(read_at_all_begin, READ, void *)                                       \
    BEGIN(read_ordered_begin, READ, SHARED, void *)                                 \
    PLAIN(write, WRITE, 0, const void *)                                            \
    PLAIN_AT(write_at, WRITE, 0, const void *)                                      \
    OTHER(write_shared, WRITE, SHARED, const void *, status)                        \
    PLAIN(write_all, WRITE, COLLECTIVE, const void *)                               \
    PLAIN_AT(write_at_all, WRITE, COLLECTIVE, const void *)                         \
    OTHER(write_ordered, WRITE, COLLECTIVE | SHARED, const void *, status)          \
    OTHER(iwrite, WRITE, NONBLOCKING, const void *, request)                        \
    OTHER_AT(iwrite_at, WRITE, NONBLOCKING, const void *, request)                  \
    OTHER(iwrite_shared, WRITE, NONBLOCKING | SHARED, const void *, request)        \
    OTHER(iwrite_all, WRITE, NONBLOCKING | COLLECTIVE, const void *, request)       \
    OTHER_AT(iwrite_at_all, WRITE, NONBLOCKING | COLLECTIVE, const void *, request) \
    BEGIN(write_all_begin, WRITE, 0, const void *)                                  \
    BEGIN_AT(write_at_all_begin, WRITE, const void *)                               \
    BEGIN(write_ordered_begin, WRITE, SHARED, const void *)

ACCESSES(PLAIN, PLAIN_AT, OTHER, OTHER_AT, BEGIN, BEGIN_AT)

/* Stock holds no lock while it waits here, so neither do we. */
static int safefile_write_end(ompi_file_t *handle, const void *buffer, MPI_Status *status)
{
    return (int)pass_on(
        file_of(handle),
        &(struct call){.action = END_SPLIT, .buffer = (void *)buffer, .status = status});
}

static int safefile_read_end(ompi_file_t *handle, void *buffer, MPI_Status *status)
{
    return safefile_write_end(handle, buffer, status);
}

static int safefile_close(ompi_file_t *handle)
{
    struct file *file = file_of(handle);
    int status = (int)pass_on(file, &(struct call){.action = CLOSE});
    file->handle = MPI_FILE_NULL;
    file_release(file);
    return status;
}

static int safefile_seek(ompi_file_t *handle, MPI_Offset offset, int whence)
{
    return RUN(.action = SEEK, .offset = offset, .whence = whence);
}

static int safefile_seek_shared(ompi_file_t *handle, MPI_Offset offset, int whence)
{
    return RUN(.action = SEEK, .form = SHARED, .offset = offset, .whence = whence);
}

static int safefile_get_position(ompi_file_t *handle, MPI_Offset *position)
{
    return RUN(.action = GET_POSITION, .answer = position);
}

static int safefile_get_byte_offset(ompi_file_t *handle, MPI_Offset position, MPI_Offset *offset)
{
    return RUN(.action = GET_BYTE_OFFSET, .offset = position, .answer = offset);
}

static int safefile_set_view(ompi_file_t *handle, MPI_Offset displacement, MPI_Datatype etype,
                             MPI_Datatype filetype, const char *representation, opal_info_t *info)
{
    struct view_arguments view = {etype, filetype, (char *)representation};
    return RUN(.action = SET_VIEW, .offset = displacement, .view = &view, .info = info);
}

static int safefile_get_view(ompi_file_t *handle, MPI_Offset *displacement, MPI_Datatype *etype,
                             MPI_Datatype *filetype, char *representation)
{
    struct view_arguments view = {.representation = representation};
    int status = RUN(.action = GET_VIEW, .answer = displacement, .view = &view);
    *etype = view.etype;
    *filetype = view.filetype;
    return status;
}

static int safefile_get_type_extent(ompi_file_t *handle, MPI_Datatype type, MPI_Aint *extent)
{
    return RUN(.action = GET_TYPE_EXTENT, .type = type, .buffer = extent);
}

static int safefile_set_size(ompi_file_t *handle, MPI_Offset size)
{
    return RUN(.action = SET_SIZE, .offset = size);
}

static int safefile_preallocate(ompi_file_t *handle, MPI_Offset size)
{
    return RUN(.action = PREALLOCATE, .offset = size);
}

static int safefile_set_atomicity(ompi_file_t *handle, int flag)
{
    return RUN(.action = SET_ATOMICITY, .offset = flag);
}

static int safefile_sync(ompi_file_t *handle)
{
    return RUN(.action = SYNC);
}

#define REPLACE_WITH(name, ours) \
    HOTFIX_WRITE(HOTFIX_IO_TABLE(file->handle).io_module_file_##name, ours);
#define REPLACE(name, ...) REPLACE_WITH(name, safefile_##name)

void replace_entries(struct file *file)
{
    ACCESSES(REPLACE, REPLACE, REPLACE, REPLACE, REPLACE, REPLACE)
    REPLACE_WITH(read_all_end, safefile_read_end)
    REPLACE_WITH(read_at_all_end, safefile_read_end)
    REPLACE_WITH(read_ordered_end, safefile_read_end)
    REPLACE_WITH(write_all_end, safefile_write_end)
    REPLACE_WITH(write_at_all_end, safefile_write_end)
    REPLACE_WITH(write_ordered_end, safefile_write_end)
    REPLACE(close)
    REPLACE(seek)
    REPLACE(seek_shared)
    REPLACE(get_position)
    REPLACE(get_byte_offset)
    REPLACE(set_view)
    REPLACE(get_view)
    REPLACE(get_type_extent)
    REPLACE(set_size)
    REPLACE(preallocate)
    REPLACE(set_atomicity)
    REPLACE(sync)
}
