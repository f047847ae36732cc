/* SPDX-License-Identifier: BSD-3-Clause */
/* What ompio calls in place of a file's driver. */
#ifndef IO_SAFEFILE_DRIVER_H
#define IO_SAFEFILE_DRIVER_H

#include "io_safefile/lib/descriptor.h"

void replace_driver(struct file *file);

#endif
