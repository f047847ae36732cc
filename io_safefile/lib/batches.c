/* SPDX-License-Identifier: BSD-3-Clause */
#include "io_safefile/lib/batches.h"

#include "common/host/patch.h"
#include "common/host/variables.h"

#include "ompi/runtime/mpiruntime.h"

static struct {
    const bool *reads, *writes;
    const size_t *longest_piece, *longest_stride, *longest_span;
} sieve;

size_t bytes_of_batch(const struct batch *batch)
{
    size_t bytes = 0;
    for (int i = 0; i < batch->count; i++)
        bytes += batch->pieces[i].length;
    return bytes;
}

static bool is_over(mca_ompio_request_t *request)
{
    (void)request;
    return true;
}

void end_unposted(ompi_request_t *request, size_t bytes)
{
    HOTFIX_WRITE(request->req_status._ucount, bytes);
    HOTFIX_WRITE(*hotfix_ompio_progress_of(request), is_over);
}

bool is_unposted(ompi_request_t *request)
{
    return *hotfix_ompio_progress_of(request) == is_over;
}

static const void *parameter(const char *name, mca_base_var_type_t type)
{
    return hotfix_storage_as(hotfix_variable("fbtl_posix_%s", name), type);
}

bool read_sieve_parameters(void)
{
    __typeof__(sieve) found = {
        parameter("read_datasieving", MCA_BASE_VAR_TYPE_BOOL),
        parameter("write_datasieving", MCA_BASE_VAR_TYPE_BOOL),
        parameter("max_block_size", MCA_BASE_VAR_TYPE_SIZE_T),
        parameter("max_gap_size", MCA_BASE_VAR_TYPE_SIZE_T),
        parameter("max_tmpbuf_size", MCA_BASE_VAR_TYPE_SIZE_T),
    };
    if (!found.reads || !found.writes || !found.longest_piece || !found.longest_stride ||
        !found.longest_span)
        return false;
    sieve = found;
    return true;
}

/* This decides as mca_fbtl_posix_preadv and mca_fbtl_posix_pwritev do, in 4.1.0 to 5.0.11. */
bool is_sieved(const struct file *file, const struct batch *batch)
{
    if (!file->is_posix || batch->request || batch->count < 2)
        return false;
    if (batch->writes ? !*sieve.writes || ompi_mpi_thread_multiple ||
                            !(HOTFIX_OMPIO(file->ompio, f_flags) & OMPIO_COLLECTIVE_OP)
                      : !*sieve.reads)
        return false;
    size_t count = (size_t)batch->count;
    size_t stride = (size_t)(hotfix_piece_start(&batch->pieces[count - 1]) -
                             hotfix_piece_start(batch->pieces)) /
                    count;
    return stride != 0 && stride <= *sieve.longest_stride &&
           bytes_of_batch(batch) / count <= *sieve.longest_piece;
}

size_t longest_span(void)
{
    return *sieve.longest_span;
}
