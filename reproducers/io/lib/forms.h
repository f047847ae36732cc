/* SPDX-License-Identifier: BSD-3-Clause */
/* Every form of a read or a write. */
#ifndef REPRODUCERS_IO_LIB_FORMS_H
#define REPRODUCERS_IO_LIB_FORMS_H

#include "reproducers/io/lib/files.h"

enum file_form {
    OWN,
    AT,
    SHARED,
    ALL,
    AT_ALL,
    ORDERED,
    FIRST_NONBLOCKING,
    I_OWN = FIRST_NONBLOCKING,
    I_AT,
    I_SHARED,
    I_ALL,
    I_AT_ALL,
    SPLIT_ALL,
    SPLIT_AT_ALL,
    SPLIT_ORDERED,
    FILE_FORM_COUNT
};

struct file_access {
    MPI_File file;
    MPI_Offset offset; /* the form's pointer is put there first */
    void *buffer;
    MPI_Count count; /* past INT_MAX it takes the large-count call */
    MPI_Datatype type;
};

/* These wait for the access to complete, and return the first error. */
int read_in_form(enum file_form form, struct file_access access, MPI_Status *status);
int write_in_form(enum file_form form, struct file_access access, MPI_Status *status);

bool is_shared(enum file_form form);

/* Where the pointer that the form uses is now. A form with an offset has none, and gets -1. */
MPI_Offset pointer_of_form(enum file_form form, MPI_File file);

#endif
