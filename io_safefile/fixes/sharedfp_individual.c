/* SPDX-License-Identifier: BSD-3-Clause */
/* sharedfp/individual keeps each rank's writes to the shared pointer in a file of its own, and
 * merges them at the next ordered write or at the close. It counts in bytes and has ompio take that
 * for etypes, and converts nothing to external32. MPI_File_sync does not merge. No seek moves its
 * pointer, so a file that is opened for appending is overwritten from the start; and once a process
 * has used it, every such open and every new view fails, on any file. On 6.0 its first
 * write crashes in mca_common_ompio_check_gpu_buf, since a rank's own files have no MPI_File.
 *
 * We merge where MPI needs that, with an empty ordered write, and give the module a seek. Its files
 * borrow the program's MPI_File.
 *
 * Upstream: no report found. */
#include "common/external32/convert.h"
#include "common/host/patch.h"
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/stock.h"
#include "io_safefile/lib/view.h"

static const enum hotfix_id fix = FIX_sharedfp_individual;

static bool is_in_use(const struct file *file)
{
    return HOTFIX_OMPIO_USES(file->ompio, f_sharedfp_component, "individual") &&
           HOTFIX_OMPIO(file->ompio, f_sharedfp_data);
}

/* In bytes of the view, and the same on all ranks. It leaves out what is not yet merged. */
static MPI_Offset *pointer_of(ompio_file_t *ompio)
{
    struct mca_sharedfp_base_data_t *data = HOTFIX_OMPIO(ompio, f_sharedfp_data);
    return &data->global_offset;
}

/* The state is not NULL while this rank has writes to merge. */
static void set_unmerged(struct file *file, bool is_unmerged)
{
    file->states[fix] = is_unmerged ? file : NULL;
}

/* ompio calls this for a new view, and at an open for appending. */
static int safefile_seek_individual(ompio_file_t *ompio, MPI_Offset position, int whence)
{
    if (whence != MPI_SEEK_SET)
        return OMPI_ERROR;
    if (HOTFIX_OMPIO(ompio, f_sharedfp_data))
        HOTFIX_WRITE(*pointer_of(ompio),
                     position * (MPI_Offset)HOTFIX_OMPIO_VIEW(ompio, f_etype_size));
    return OMPI_SUCCESS;
}

static ssize_t open_file(struct file *file, const struct call *call)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static struct hotfix_patches patches;
    ssize_t status = pass_on(file, call);
    if (status != MPI_SUCCESS || !repairs(file, fix) ||
        !hotfix_ompio_matches(file->handle, call->opening->name) || !is_in_use(file))
        return status;
    if (HOTFIX_OMPIO_NEEDS_HANDLE)
        hotfix_lend_handle_to_sharedfp(file->ompio);
    pthread_mutex_lock(&mutex);
    bool has_seek = hotfix_replace(&patches, &HOTFIX_OMPIO(file->ompio, f_sharedfp)->sharedfp_seek,
                                   NULL, (void *)safefile_seek_individual, "sharedfp_seek");
    pthread_mutex_unlock(&mutex);
    if (!has_seek)
        return MPI_ERR_NO_MEM;
    if (!(call->opening->mode & MPI_MODE_APPEND))
        return status;
    MPI_Offset *pointer = pointer_of(file->ompio);
    STOCK(get_position)(file->handle, pointer);
    return COLLECTIVE_ON(file->ompio->f_comm, allreduce, MPI_IN_PLACE, pointer, 1,
                         OMPI_OFFSET_DATATYPE, MPI_MIN);
}

static ssize_t write_counting_bytes(struct file *file, const struct call *write)
{
    __typeof__(HOTFIX_OMPIO_VIEW(file->ompio, f_etype_size)) *size = &HOTFIX_OMPIO_VIEW(
                                                                 file->ompio, f_etype_size),
                                                             before = *size;
    set_unmerged(file, !(write->form & COLLECTIVE));
    HOTFIX_WRITE(*size, 1);
    ssize_t status = pass_on(file, write);
    HOTFIX_WRITE(*size, before);
    return status;
}

/* The converted bytes cannot outlast the call, so it blocks. An empty write supplies a request. */
static ssize_t write_converted(struct file *file, const struct call *call)
{
    size_t length = (size_t)bytes_in_file(file, call);
    struct call bytes = *call;
    bytes.form &= ~(NONBLOCKING | SPLIT);
    bytes.buffer = length <= INT_MAX ? malloc(length + 1) : NULL;
    int packed = bytes.buffer ? hotfix_external32_pack(call->buffer, (size_t)call->count,
                                                       call->type, bytes.buffer, length, &length)
                              : MPI_ERR_NO_MEM;
    bytes.count = packed == MPI_SUCCESS ? (hotfix_io_count)length : 0;
    bytes.type = MPI_BYTE;
    bytes.status = MPI_STATUS_IGNORE;
    ssize_t status = write_counting_bytes(file, &bytes);
    free(bytes.buffer);
    if (status != MPI_SUCCESS || packed != MPI_SUCCESS)
        return status != MPI_SUCCESS ? status : packed;

    MPI_Status *result = call->status;
    if (call->form & NONBLOCKING) {
        struct call nothing = *call;
        nothing.count = 0;
        status = write_counting_bytes(file, &nothing);
        MPI_Request request =
            call->form & SPLIT ? HOTFIX_OMPIO(file->ompio, f_split_coll_req) : *call->request;
        result = status == MPI_SUCCESS ? &request->req_status : MPI_STATUS_IGNORE;
    }
    if (result != MPI_STATUS_IGNORE)
        HOTFIX_WRITE(result->_ucount, (size_t)call->count * call->type->super.size);
    return status;
}

static ssize_t write_shared(struct file *file, const struct call *call)
{
    if (!is_in_use(file))
        return pass_on(file, call);
    bool converts = file->traits & EXTERNAL32;
    if (HOTFIX_OMPIO_NEEDS_HANDLE || converts || etype_size(file) > 1 ||
        (file->ompio->f_amode & MPI_MODE_APPEND))
        found(file, fix, HOTFIX_EXPOSED, call);
    if (repairs(file, fix))
        return converts ? write_converted(file, call) : write_counting_bytes(file, call);
    set_unmerged(file, !(call->form & COLLECTIVE));
    return pass_on(file, call);
}

static int merge(struct file *file, const struct call *call)
{
    int is_needed = file->states[fix] != NULL;
    int status = COLLECTIVE_ON(file->ompio->f_comm, allreduce, MPI_IN_PLACE, &is_needed, 1, MPI_INT,
                               MPI_MAX);
    if (status != MPI_SUCCESS || !is_needed)
        return status;
    status = (int)write_counting_bytes(file, &(struct call){.action = WRITE,
                                                            .form = SHARED | COLLECTIVE,
                                                            .next_rule = call->next_rule,
                                                            .type = MPI_BYTE,
                                                            .status = MPI_STATUS_IGNORE});
    int failure = take_failure(file);
    return failure ? failure : status;
}

static int seek_shared(struct file *file, const struct call *call)
{
    MPI_Offset unit = etype_size(file), position = call->offset;
    if (call->whence == MPI_SEEK_CUR)
        position += *pointer_of(file->ompio) / unit;
    if (call->whence == MPI_SEEK_END)
        position += (position_of(file, file_size(file)) + unit - 1) / unit;
    int status = COLLECTIVE_ON(file->ompio->f_comm, allreduce, MPI_IN_PLACE, &position, 1,
                               OMPI_OFFSET_DATATYPE, MPI_MAX);
    if (status != MPI_SUCCESS || position < 0)
        return status != MPI_SUCCESS ? status : MPI_ERR_ARG;
    return safefile_seek_individual(file->ompio, position, MPI_SEEK_SET);
}

static ssize_t after_merging(struct file *file, const struct call *call)
{
    struct call step = *call;
    if (call->action == SEEK)
        return seek_shared(file, call);
    if (call->action == SET_VIEW && call->offset == MPI_DISPLACEMENT_CURRENT &&
        (file->ompio->f_amode & MPI_MODE_SEQUENTIAL) && !view_is_empty(file))
        step.offset = offset_of(file, *pointer_of(file->ompio));
    return pass_on(file, &step);
}

static ssize_t merge_first(struct file *file, const struct call *call)
{
    if (!is_in_use(file))
        return pass_on(file, call);
    if (call->action == SEEK || (call->action != CLOSE && file->states[fix]))
        found(file, fix, HOTFIX_EXPOSED, call);
    if (!repairs(file, fix))
        return pass_on(file, call);
    int merged = merge(file, call);
    ssize_t status = after_merging(file, call);
    return merged != MPI_SUCCESS ? merged : status;
}

static const struct io_rule opening = {.actions = ON(OPEN), .traits = ALWAYS, .watch = open_file};
static const struct io_rule writing = {
    .actions = ON(WRITE), .traits = SHARED, .watch = write_shared};
static const struct io_rule seeking = {.actions = ON(SEEK), .traits = SHARED, .watch = merge_first};
static const struct io_rule settling = {
    .actions = ON(SYNC) | ON(SET_VIEW) | ON(CLOSE), .traits = ALWAYS, .watch = merge_first};

const struct io_fix sharedfp_individual_fix = {
    .base = {.id = FIX_sharedfp_individual},
    .rules = RULES(&opening, &writing, &seeking, &settling),
};
