/* SPDX-License-Identifier: BSD-3-Clause */
/* A file in the working directory, which all ranks open and MPI_File_close deletes. */
#ifndef REPRODUCERS_IO_LIB_FILES_H
#define REPRODUCERS_IO_LIB_FILES_H

#include "reproducers/harness.h"

enum {
    MARK = 0xff
};

struct shared_file {
    MPI_File handle;
    int descriptor; /* on rank 0, to reach the file without MPI */
};

/* Collective. The file has `size` bytes. Those from `first` on are MARK, and the others 0. */
struct shared_file open_marked_file(off_t first, off_t size);
struct shared_file open_marked_file_for(int mode, off_t first, off_t size);

/* Collective. Opens a link to /dev/zero for reading, or one to /dev/null for writing. */
MPI_File open_device(bool reads);

/* On rank 0: how many of the bytes from `first` to `end` are not `byte`. */
long bytes_other_than(int byte, struct shared_file file, off_t first, off_t end);

enum {
    REFUSED_OFFSET = 1 << 30
};

/* From now on this process cannot write at REFUSED_OFFSET or beyond, as if the disk were full. */
void refuse_far_writes(void);

void expect_refusal(int result_of_write);

/* Addresses that take no memory until they are written. */
void *untouched_memory(size_t bytes);

/* Addresses that all lead to the same 32 MiB. */
void *repeated_memory(size_t bytes);

int count_of(const MPI_Status *status, MPI_Datatype type);

#endif
