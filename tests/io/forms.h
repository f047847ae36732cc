/* SPDX-License-Identifier: BSD-3-Clause */
/* The 14 ways in which MPI reads a file, and the 14 in which it writes one. */
#ifndef TESTS_IO_FORMS_H
#define TESTS_IO_FORMS_H

#include "reproducers/harness.h"

enum pointer {
    INDIVIDUAL_POINTER,
    EXPLICIT_OFFSET,
    SHARED_POINTER
};

enum timing {
    BLOCKING,
    NONBLOCKING,
    SPLIT
};

struct form {
    const char *suffix; /* of the call's name */
    enum pointer pointer;
    bool is_collective;
    enum timing timing;
};

enum {
    FORMS = 14
};

extern const struct form forms[FORMS];

/* How a nonblocking call is completed. */
enum completion {
    BY_WAIT,
    BY_WAITALL,
    BY_TEST,
    BY_GET_STATUS, /* which leaves the request to free_request */
    COMPLETIONS
};

struct call {
    const struct form *form;
    bool writes;
    MPI_File file;
    MPI_Offset offset;
    void *buffer;
    int count;
    MPI_Datatype type;
    enum completion completion;
    MPI_Request request;
    MPI_Status status;
    char name[40];
};

void name_call(struct call *call);

/* These return MPI's error code. Ending a blocking call does nothing. */
int begin_call(struct call *call);
int end_call(struct call *call);
int free_request(struct call *call);

#endif
