/* SPDX-License-Identifier: BSD-3-Clause */
/* Takes a step in ompio, with no rule in between. */
#ifndef IO_SAFEFILE_STOCK_H
#define IO_SAFEFILE_STOCK_H

#include "io_safefile/lib/file.h"

#define STOCK(name) hotfix_ompio_table->io_module_file_##name

/* For all but READ_BATCH and WRITE_BATCH. */
ssize_t stock_call(struct file *file, const struct call *call);

/* After an error, errno says why. */
ssize_t stock_batch(struct file *file, const struct batch *batch);

/* Reads through the driver until the file ends. Returns the number of bytes, or a negative one. */
ssize_t stock_read_span(struct file *file, void *memory, MPI_Offset start, size_t length);

#endif
