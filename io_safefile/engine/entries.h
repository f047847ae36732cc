/* SPDX-License-Identifier: BSD-3-Clause */
/* What libmpi calls in place of ompio's functions for a file. */
#ifndef IO_SAFEFILE_ENTRIES_H
#define IO_SAFEFILE_ENTRIES_H

#include "io_safefile/lib/descriptor.h"

void replace_entries(struct file *file);

#endif
