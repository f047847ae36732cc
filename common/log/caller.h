/* SPDX-License-Identifier: BSD-3-Clause */
/* Where the program made the MPI call that this thread is in. */
#ifndef HOTFIX_LOG_CALLER_H
#define HOTFIX_LOG_CALLER_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

struct hotfix_caller {
    char object[PATH_MAX]; /* the executable or library */
    uint64_t inode;        /* of the file that is mapped, which may since have been replaced */
    uintptr_t offset;      /* an address within the call instruction, as addr2line takes it */
};

bool hotfix_find_caller(struct hotfix_caller *caller);

#endif
