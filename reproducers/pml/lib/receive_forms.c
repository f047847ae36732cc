/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/pml/lib/receive_forms.h"

const char *form_name(enum receive_form form)
{
    static const char *const names[] = {"irecv", "start", "imrecv", "mrecv", "recv", "sendrecv"};
    return names[form];
}

void begin_receive(struct receive *receive)
{
    receive->request = MPI_REQUEST_NULL;
    if (receive->form == BY_IRECV || receive->form == BY_START)
        MUST((receive->form == BY_IRECV ? MPI_Irecv : MPI_Recv_init)(
            receive->buffer, receive->count, receive->type, receive->source, 0, receive->comm,
            &receive->request));
    if (receive->form == BY_START)
        MUST(MPI_Start(&receive->request));
    if (receive->form == BY_IMRECV || receive->form == BY_MRECV)
        MUST(MPI_Mprobe(receive->source, 0, receive->comm, &receive->message, MPI_STATUS_IGNORE));
}

static int complete(struct receive *receive)
{
    void *buffer = receive->buffer;
    int count = receive->count, status = MPI_SUCCESS;
    switch (receive->form) {
    case BY_RECV:
        return MPI_Recv(buffer, count, receive->type, receive->source, 0, receive->comm,
                        MPI_STATUS_IGNORE);
    case BY_SENDRECV:
        return MPI_Sendrecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, buffer, count, receive->type,
                            receive->source, 0, receive->comm, MPI_STATUS_IGNORE);
    case BY_MRECV:
        return MPI_Mrecv(buffer, count, receive->type, &receive->message, MPI_STATUS_IGNORE);
    case BY_IMRECV:
        status = MPI_Imrecv(buffer, count, receive->type, &receive->message, &receive->request);
        break;
    default:
        break;
    }
    return status == MPI_SUCCESS ? MPI_Wait(&receive->request, MPI_STATUS_IGNORE) : status;
}

int end_receive(struct receive *receive)
{
    int class;
    MPI_Error_class(complete(receive), &class);
    if (receive->request != MPI_REQUEST_NULL)
        MPI_Request_free(&receive->request);
    made_progress();
    return class;
}
