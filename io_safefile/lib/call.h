/* SPDX-License-Identifier: BSD-3-Clause */
/* One step on a file. The program's calls are steps, and so are those that ompio takes beneath
 * them: it cuts an access into batches of pieces, and hands each batch to its driver, the fbtl. */
#ifndef IO_SAFEFILE_CALL_H
#define IO_SAFEFILE_CALL_H

#include "common/host/io_file.h"

#include <stdatomic.h>

enum action {
    /* The program's calls. The result is an error code. */
    OPEN,
    CLOSE,
    READ,
    WRITE,
    END_SPLIT,
    SEEK,
    GET_POSITION,
    GET_BYTE_OFFSET,
    SET_VIEW,
    GET_VIEW,
    GET_TYPE_EXTENT,
    SET_SIZE,
    PREALLOCATE,
    SET_ATOMICITY,
    SYNC,
    FREE_REQUEST,
    /* ompio's calls of its driver. The result is a number of bytes, or negative. */
    READ_BATCH,
    WRITE_BATCH,
    FAILED_BATCH, /* the driver has returned an error, or has written only a part */
    POLL,         /* of an asynchronous batch; the result says whether it is over */
    ACTION_COUNT
};

/* What picks out the steps that a rule sees. */
enum trait {
    /* The form of an access or a seek. With none it blocks, and uses the rank's own pointer. */
    AT_OFFSET = 1 << 0,
    SHARED = 1 << 1, /* with COLLECTIVE, that is ordered */
    COLLECTIVE = 1 << 2,
    NONBLOCKING = 1 << 3,
    SPLIT = 1 << 4, /* always with COLLECTIVE and NONBLOCKING */

    /* An access in which ranks hand their data to aggregators, or a batch of such an access. All
     * other forms are independent accesses inside ompio. */
    AGGREGATED = 1 << 5,
    /* Of a batch. */
    SEVERAL_PIECES = 1 << 6,
    ASYNCHRONOUS = 1 << 7,
    /* Of the file. */
    ATOMIC = 1 << 8,
    EXTERNAL32 = 1 << 9,
    LOCKED = 1 << 10, /* by us */
    ALWAYS = 1 << 11
};

struct opening {
    ompi_communicator_t *comm;
    const char *name;
    int mode;
};

struct view_arguments {
    MPI_Datatype etype, filetype;
    char *representation;
};

struct batch {
    bool writes;
    hotfix_piece *pieces;
    int count;
    ompi_request_t *request; /* NULL if the driver is to block */
    ssize_t result;          /* of a FAILED_BATCH, with the errno */
    int error;
};

/* An asynchronous batch, from its start until its request is freed. */
struct transfer {
    struct file *file;
    ompi_request_t *request;
    mca_fbtl_base_module_progress_fn_t stock_progress;
    ompi_request_free_fn_t stock_free;
    bool writes;
    bool is_posix;     /* fbtl/posix has posted it */
    unsigned form;     /* of the program's call; unless NONBLOCKING, the request is ompio's own */
    MPI_Datatype type; /* the program's, held, if the call is NONBLOCKING */
    void *attachment;  /* see struct file */
    size_t bytes;
    int failure; /* an error class, or 0 */
    bool is_noted, is_over;
    atomic_flag is_polled;
};

struct call {
    enum action action;
    unsigned form;
    int next_rule;

    MPI_Offset offset; /* or a size, a displacement, or the flag of SET_ATOMICITY */
    void *buffer;
    hotfix_io_count count;
    MPI_Datatype type;
    MPI_Status *status;
    MPI_Request *request;

    int whence;
    MPI_Offset *answer;
    opal_info_t *info;
    union {
        const struct opening *opening;
        struct view_arguments *view;
        const struct batch *batch;
        struct transfer *transfer;
    };
};

#endif
