/* SPDX-License-Identifier: BSD-3-Clause */
/* Accesses in external32 that we convert ourselves, and hand to stock as bytes. */
#ifndef IO_SAFEFILE_CONVERTING_H
#define IO_SAFEFILE_CONVERTING_H

#include "io_safefile/lib/descriptor.h"

/* For a blocking independent access. It takes 1 MiB, and a short read leaves the rest of the
 * buffer alone. */
ssize_t convert_in_pieces(struct file *file, const struct call *access);

#endif
