/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/io/forms.h"

enum form_id {
    PLAIN,
    PLAIN_STARTED,
    ALL,
    ALL_STARTED,
    ALL_SPLIT,
    AT,
    AT_STARTED,
    AT_ALL,
    AT_ALL_STARTED,
    AT_ALL_SPLIT,
    SHARED,
    SHARED_STARTED,
    ORDERED,
    ORDERED_SPLIT
};

const struct form forms[FORMS] = {
    [PLAIN] = {"", INDIVIDUAL_POINTER, false, BLOCKING},
    [PLAIN_STARTED] = {"", INDIVIDUAL_POINTER, false, NONBLOCKING},
    [ALL] = {"_all", INDIVIDUAL_POINTER, true, BLOCKING},
    [ALL_STARTED] = {"_all", INDIVIDUAL_POINTER, true, NONBLOCKING},
    [ALL_SPLIT] = {"_all_begin", INDIVIDUAL_POINTER, true, SPLIT},
    [AT] = {"_at", EXPLICIT_OFFSET, false, BLOCKING},
    [AT_STARTED] = {"_at", EXPLICIT_OFFSET, false, NONBLOCKING},
    [AT_ALL] = {"_at_all", EXPLICIT_OFFSET, true, BLOCKING},
    [AT_ALL_STARTED] = {"_at_all", EXPLICIT_OFFSET, true, NONBLOCKING},
    [AT_ALL_SPLIT] = {"_at_all_begin", EXPLICIT_OFFSET, true, SPLIT},
    [SHARED] = {"_shared", SHARED_POINTER, false, BLOCKING},
    [SHARED_STARTED] = {"_shared", SHARED_POINTER, false, NONBLOCKING},
    [ORDERED] = {"_ordered", SHARED_POINTER, true, BLOCKING},
    [ORDERED_SPLIT] = {"_ordered_begin", SHARED_POINTER, true, SPLIT},
};

void name_call(struct call *call)
{
    snprintf(call->name, sizeof call->name, "MPI_File_%s%s%s",
             call->form->timing == NONBLOCKING ? "i" : "", call->writes ? "write" : "read",
             call->form->suffix);
}

#define EITHER(read, write, ...) \
    (call->writes ? write(call->file, __VA_ARGS__) : read(call->file, __VA_ARGS__))
#define DATA call->buffer, call->count, call->type

int begin_call(struct call *call)
{
    MPI_Offset at = call->offset;
    MPI_Status *status = &call->status;
    MPI_Request *request = &call->request;
    *request = MPI_REQUEST_NULL;
    memset(status, 0x55, sizeof *status);
    switch ((enum form_id)(call->form - forms)) {
    case PLAIN:
        return EITHER(MPI_File_read, MPI_File_write, DATA, status);
    case PLAIN_STARTED:
        return EITHER(MPI_File_iread, MPI_File_iwrite, DATA, request);
    case ALL:
        return EITHER(MPI_File_read_all, MPI_File_write_all, DATA, status);
    case ALL_STARTED:
        return EITHER(MPI_File_iread_all, MPI_File_iwrite_all, DATA, request);
    case ALL_SPLIT:
        return EITHER(MPI_File_read_all_begin, MPI_File_write_all_begin, DATA);
    case AT:
        return EITHER(MPI_File_read_at, MPI_File_write_at, at, DATA, status);
    case AT_STARTED:
        return EITHER(MPI_File_iread_at, MPI_File_iwrite_at, at, DATA, request);
    case AT_ALL:
        return EITHER(MPI_File_read_at_all, MPI_File_write_at_all, at, DATA, status);
    case AT_ALL_STARTED:
        return EITHER(MPI_File_iread_at_all, MPI_File_iwrite_at_all, at, DATA, request);
    case AT_ALL_SPLIT:
        return EITHER(MPI_File_read_at_all_begin, MPI_File_write_at_all_begin, at, DATA);
    case SHARED:
        return EITHER(MPI_File_read_shared, MPI_File_write_shared, DATA, status);
    case SHARED_STARTED:
        return EITHER(MPI_File_iread_shared, MPI_File_iwrite_shared, DATA, request);
    case ORDERED:
        return EITHER(MPI_File_read_ordered, MPI_File_write_ordered, DATA, status);
    case ORDERED_SPLIT:
        return EITHER(MPI_File_read_ordered_begin, MPI_File_write_ordered_begin, DATA);
    }
    give_up("there is no such form");
}

static int end_split_call(struct call *call)
{
    void *buffer = call->buffer;
    MPI_Status *status = &call->status;
    if (call->form->pointer == INDIVIDUAL_POINTER)
        return EITHER(MPI_File_read_all_end, MPI_File_write_all_end, buffer, status);
    if (call->form->pointer == EXPLICIT_OFFSET)
        return EITHER(MPI_File_read_at_all_end, MPI_File_write_at_all_end, buffer, status);
    return EITHER(MPI_File_read_ordered_end, MPI_File_write_ordered_end, buffer, status);
}

static int complete_request(struct call *call)
{
    int code = MPI_SUCCESS, is_done = 0;
    if (call->completion == BY_WAIT)
        return MPI_Wait(&call->request, &call->status);
    if (call->completion == BY_WAITALL) {
        code = MPI_Waitall(1, &call->request, &call->status);
        return code == MPI_ERR_IN_STATUS ? call->status.MPI_ERROR : code;
    }
    while (code == MPI_SUCCESS && !is_done)
        code = call->completion == BY_TEST
                   ? MPI_Test(&call->request, &is_done, &call->status)
                   : MPI_Request_get_status(call->request, &is_done, &call->status);
    return code;
}

int end_call(struct call *call)
{
    if (call->form->timing == BLOCKING)
        return MPI_SUCCESS;
    return call->form->timing == SPLIT ? end_split_call(call) : complete_request(call);
}

int free_request(struct call *call)
{
    return MPI_Wait(&call->request, MPI_STATUS_IGNORE);
}
