/* SPDX-License-Identifier: BSD-3-Clause */
#include "common/host/io_file.h"

#include "common/host/imports.h"
#include "common/host/patch.h"

#include <aio.h>
#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <unistd.h>

bool hotfix_file_handles_match(void)
{
    return ((opal_object_t *)MPI_FILE_NULL)->obj_class->cls_sizeof == sizeof(ompi_file_t);
}

bool hotfix_ompio_matches(ompi_file_t *handle, const char *name)
{
    ompio_file_t *ompio = hotfix_ompio_of(handle);
    return ompio->f_fh == handle && ompio->f_filename == name &&
           HOTFIX_OMPIO(ompio, f_etype) == MPI_BYTE &&
           HOTFIX_OMPIO_VIEW(ompio, f_etype_size) == 1 &&
           strcmp(HOTFIX_OMPIO(ompio, f_fbtl_component)->mca_type_name, "fbtl") == 0;
}

void hotfix_ompio_adopt_posting(ompi_request_t *request, ompi_request_t *copy)
{
    HOTFIX_WRITE(request->req_status, copy->req_status);
    HOTFIX_WRITE(((mca_ompio_request_t *)request)->req_data,
                 ((mca_ompio_request_t *)copy)->req_data);
    /* This is req_free_fn. */
    HOTFIX_WRITE(hotfix_ompio_progress_of(request)[1], hotfix_ompio_progress_of(copy)[1]);
}

void hotfix_ompio_keep_pending(ompi_request_t *request)
{
#if OMPI_MAJOR_VERSION >= 6
    char *first = (char *)hotfix_ompio_progress_of(request);
    int *links = (void *)(first + offsetof(mca_ompio_request_t, req_num_subreqs) -
                          offsetof(mca_ompio_request_t, req_progress_fn));
    HOTFIX_WRITE(*links, 1);
#else
    (void)request;
#endif
}

void hotfix_ompio_unpack_read(ompi_request_t *request, size_t bytes)
{
    mca_ompio_request_t *own = (mca_ompio_request_t *)request;
    if (bytes)
        opal_convertor_unpack(&own->req_convertor, &(struct iovec){own->req_tbuf, bytes},
                              &(uint32_t){1}, &bytes);
    HOTFIX_WRITE(own->req_convertor.flags, own->req_convertor.flags | CONVERTOR_COMPLETED);
}

/* The start of mca_fbtl_posix_request_data_t, in ompi/mca/fbtl/posix/fbtl_posix.h. It has one
 * operation for each piece, and those from `first` to `end` are posted. */
struct aio_operations {
    int count, incomplete, direction, most_posted, first, end;
#if OMPI_MAJOR_VERSION >= 6
    ssize_t moved;
    struct flock lock;
    int lock_depth;
    ompio_file_t *file;
#endif
    struct aiocb *blocks;
    int *errors;
};

static struct aio_operations *operations_of(ompi_request_t *request)
{
    return ((mca_ompio_request_t *)request)->req_data;
}

bool hotfix_aio_is_at_end(ompi_request_t *request, const void *progress, bool ends)
{
    /* Before glibc 2.34 these are in librt, which the plugins do not link. */
    static __typeof__(aio_error) *_Atomic error_of;
    static __typeof__(aio_return) *_Atomic result_of;
    if (!error_of) {
        result_of = hotfix_function_beside(progress, "aio_return");
        error_of = hotfix_function_beside(progress, "aio_error");
    }
    struct aio_operations *all = operations_of(request);
    bool found = false;
    for (int i = all->first; i < all->end && error_of && result_of; i++) {
        struct aiocb *block = &all->blocks[i];
        if (all->errors[i] != EINPROGRESS)
            continue;
        /* glibc serves a file's operations in order. */
        int error = error_of(block);
        if (error == EINPROGRESS)
            break;
        if (error == 0 && block->aio_nbytes && result_of(block) == 0) {
            found = true;
            if (ends)
                HOTFIX_WRITE(block->aio_nbytes, 0);
        }
    }
    return found;
}

int hotfix_aio_take_error(ompi_request_t *request)
{
    struct aio_operations *all = operations_of(request);
    for (int i = all->first; i < all->end; i++) {
        int error = all->errors[i];
        if (error != 0 && error != EINPROGRESS) {
            HOTFIX_WRITE(all->errors[i], 0);
            HOTFIX_WRITE(all->incomplete, all->incomplete - 1);
            return error;
        }
    }
    return 0;
}

/* The start of mca_sharedfp_sm_data, in ompi/mca/sharedfp/sm/sharedfp_sm.h. */
struct pointer_in_memory {
    struct {
        sem_t unnamed;
        long long value;
    } * shared;
    char *name;
    sem_t *lock;
};

static MPI_Offset advance_in_memory(const struct pointer_in_memory *pointer, MPI_Offset bytes)
{
    while (sem_wait(pointer->lock) != 0)
        if (errno != EINTR)
            return -1;
    MPI_Offset before = pointer->shared->value;
    HOTFIX_WRITE(pointer->shared->value, before + bytes);
    sem_post(pointer->lock);
    return before;
}

/* sharedfp/lockedfile keeps the pointer at the start of a file, which it locks whole. */
static MPI_Offset advance_in_file(int descriptor, MPI_Offset bytes)
{
    while (fcntl(descriptor, F_SETLKW, &(struct flock){.l_type = F_WRLCK}) != 0)
        if (errno != EINTR)
            return -1;
    MPI_Offset before;
    if (pread(descriptor, &before, sizeof before, 0) != sizeof before ||
        pwrite(descriptor, &(MPI_Offset){before + bytes}, sizeof before, 0) != sizeof before)
        before = -1;
    fcntl(descriptor, F_SETLK, &(struct flock){.l_type = F_UNLCK});
    return before;
}

bool hotfix_has_shared_pointer(ompio_file_t *ompio)
{
    return HOTFIX_OMPIO(ompio, f_sharedfp_data) &&
           (HOTFIX_OMPIO_USES(ompio, f_sharedfp_component, "sm") ||
            HOTFIX_OMPIO_USES(ompio, f_sharedfp_component, "lockedfile"));
}

MPI_Offset hotfix_advance_shared_pointer(ompio_file_t *ompio, MPI_Offset bytes)
{
    const struct mca_sharedfp_base_data_t *base = HOTFIX_OMPIO(ompio, f_sharedfp_data);
    if (HOTFIX_OMPIO_USES(ompio, f_sharedfp_component, "sm"))
        return advance_in_memory(base->selected_module_data, bytes);
    /* mca_sharedfp_lockedfile_data starts with the descriptor. */
    return advance_in_file(*(const int *)base->selected_module_data, bytes);
}

/* The start of mca_sharedfp_individual_header_record, in sharedfp_individual.h. */
struct deferred_writes {
    int in_memory, in_file;
    MPI_Offset data_end, records_end;
    ompio_file_t *data, *records;
};

void hotfix_lend_handle_to_sharedfp(ompio_file_t *ompio)
{
    const struct mca_sharedfp_base_data_t *base = HOTFIX_OMPIO(ompio, f_sharedfp_data);
    const struct deferred_writes *writes = base->selected_module_data;
    if (!writes)
        return;
    HOTFIX_WRITE(writes->data->f_fh, ompio->f_fh);
    HOTFIX_WRITE(writes->records->f_fh, ompio->f_fh);
}
