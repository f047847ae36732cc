/* SPDX-License-Identifier: BSD-3-Clause */
/* Facts about an open file of ompio, its requests, and its drivers fbtl/posix and sharedfp. */
#ifndef HOTFIX_HOST_IO_FILE_H
#define HOTFIX_HOST_IO_FILE_H

#include "common/host/io_open.h"

#include "ompi/mca/common/ompio/common_ompio_request.h"

typedef mca_common_ompio_io_array_t hotfix_piece;

static inline MPI_Offset hotfix_piece_start(const hotfix_piece *piece)
{
    return (MPI_Offset)(intptr_t)piece->offset;
}

static inline MPI_Offset hotfix_piece_end(const hotfix_piece *piece)
{
    return hotfix_piece_start(piece) + (MPI_Offset)piece->length;
}

static inline ompio_file_t *hotfix_ompio_of(ompi_file_t *handle)
{
    return (ompio_file_t *)handle->f_io_selected_data;
}

/* The first four bits stand for loops and bounds. */
static inline bool hotfix_mixes_basic_types(const ompi_datatype_t *type)
{
    return __builtin_popcount(type->super.bdt_used >> 4) > 1;
}

/* Whether ompi_file_t has the size that the headers give it. */
bool hotfix_file_handles_match(void);

/* Checks a file that has just been opened against values that it is known to hold. */
bool hotfix_ompio_matches(ompi_file_t *handle, const char *name);

/* A component that ompio has chosen for a file, such as f_fbtl_component. */
#define HOTFIX_OMPIO_USES(ompio, field, name) \
    (HOTFIX_OMPIO(ompio, field) &&            \
     strcmp(HOTFIX_OMPIO(ompio, field)->mca_component_name, name) == 0)

/* The function that ompio polls for one of its requests. The field comes after a
 * convertor whose size depends on how Open MPI was configured. */
static inline mca_fbtl_base_module_progress_fn_t *hotfix_ompio_progress_of(ompi_request_t *request)
{
    char *end = (char *)request + ((opal_object_t *)request)->obj_class->cls_sizeof;
    return (void *)(end -
                    (sizeof(mca_ompio_request_t) - offsetof(mca_ompio_request_t, req_progress_fn)));
}

/* Takes over what a driver has put into a copy of the request, but for the function above. */
void hotfix_ompio_adopt_posting(ompi_request_t *request, ompi_request_t *copy);

/* 6.0 completes a new request that has no such function yet, taking it for an empty chain. */
void hotfix_ompio_keep_pending(ompi_request_t *request);

/* Whether a request reads into a buffer of ompio's, for external32 or for device memory. */
static inline bool hotfix_ompio_stages_read(const ompi_request_t *request)
{
    const mca_ompio_request_t *own = (const mca_ompio_request_t *)request;
    return own->req_tbuf && own->req_type == MCA_OMPIO_REQUEST_READ;
}

/* Hands the first `bytes` of such a request to the program. Stock hands all when it is freed. */
void hotfix_ompio_unpack_read(ompi_request_t *request, size_t bytes);

/* These two are for a request that fbtl/posix has posted. */

/* Whether a read of it has just returned no byte. If `ends`, that read then counts as complete.
 * `progress` is any address in fbtl/posix. */
bool hotfix_aio_is_at_end(ompi_request_t *request, const void *progress, bool ends);

/* The errno of the operation on which stock has just given up, or 0. That operation then counts as
 * complete, so that stock can be polled until the others are too. */
int hotfix_aio_take_error(ompi_request_t *request);

/* Whether the shared file pointer is in sharedfp/sm or sharedfp/lockedfile. */
bool hotfix_has_shared_pointer(ompio_file_t *ompio);

/* Adds `bytes` to it, under that component's lock. Returns the value from before, or -1. */
MPI_Offset hotfix_advance_shared_pointer(ompio_file_t *ompio, MPI_Offset bytes);

/* Gives this file's MPI_File to the two files in which sharedfp/individual keeps its writes. */
void hotfix_lend_handle_to_sharedfp(ompio_file_t *ompio);

#endif
