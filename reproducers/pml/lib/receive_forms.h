/* SPDX-License-Identifier: BSD-3-Clause */
/* The ways to receive a message, each in two steps so that something can happen in between. */
#ifndef REPRODUCERS_PML_LIB_RECEIVE_FORMS_H
#define REPRODUCERS_PML_LIB_RECEIVE_FORMS_H

#include "reproducers/harness.h"

enum receive_form {
    BY_IRECV,
    BY_START,
    BY_IMRECV, /* from here on, begin_receive waits for the message */
    BY_MRECV,
    BY_RECV, /* from here on, end_receive needs the communicator */
    BY_SENDRECV,
    FORM_COUNT
};

struct receive {
    enum receive_form form;
    void *buffer;
    int count;
    MPI_Datatype type;
    int source;
    MPI_Comm comm;
    MPI_Request request;
    MPI_Message message;
};

const char *form_name(enum receive_form form);

/* The tag is 0. */
void begin_receive(struct receive *receive);

/* Returns the class of the error. */
int end_receive(struct receive *receive);

#endif
