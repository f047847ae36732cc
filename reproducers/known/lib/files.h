/* SPDX-License-Identifier: BSD-3-Clause */
/* A file in the working directory, which all ranks open and MPI_File_close deletes. */
#ifndef REPRODUCERS_KNOWN_LIB_FILES_H
#define REPRODUCERS_KNOWN_LIB_FILES_H

#include "reproducers/harness.h"

struct shared_file {
    MPI_File handle;
    int descriptor; /* on rank 0, to reach the file without MPI */
};

/* Collective. The file has `size` bytes. Those from `first` on are 0xff, and the others 0. */
struct shared_file open_marked_file(off_t first, off_t size);

/* On rank 0: how many of the bytes from `first` to `end` are no longer 0xff. */
long changed_bytes(struct shared_file file, off_t first, off_t end);

enum {
    REFUSED_OFFSET = 1 << 30
};

/* From now on this process cannot write at REFUSED_OFFSET or beyond, as if the disk were full. */
void refuse_far_writes(void);

/* Opens a new file on MPI_COMM_SELF and closes it. Returns the first error. */
int create_and_delete(const char *path);

int count_of(const MPI_Status *status, MPI_Datatype type);

#endif
