/* SPDX-License-Identifier: BSD-3-Clause */
/* Batches, and when fbtl/posix sieves one: it then reads a whole span of the file, holes included,
 * into a buffer, and for a write patches that and writes it all back. */
#ifndef IO_SAFEFILE_BATCHES_H
#define IO_SAFEFILE_BATCHES_H

#include "io_safefile/lib/file.h"

static inline hotfix_piece piece_at(void *memory, MPI_Offset start, size_t length)
{
    return (hotfix_piece){memory, (void *)(intptr_t)start, length};
}

/* The batch that ompio is handing to its driver. */
static inline struct batch current_batch(ompio_file_t *ompio, bool writes, ompi_request_t *request)
{
    return (struct batch){.writes = writes,
                          .pieces = HOTFIX_OMPIO(ompio, f_io_array),
                          .count = HOTFIX_OMPIO(ompio, f_num_of_io_entries),
                          .request = request};
}

static inline struct batch part_of(const struct batch *batch, int first, int end)
{
    return (struct batch){
        .writes = batch->writes, .pieces = batch->pieces + first, .count = end - first};
}

size_t bytes_of_batch(const struct batch *batch);

/* Has ompio complete the request of a batch that was not posted, when it next polls. */
void end_unposted(ompi_request_t *request, size_t bytes);
bool is_unposted(ompi_request_t *request);

/* Reads fbtl/posix's parameters. False if it is not loaded, or lacks one. */
bool read_sieve_parameters(void);

bool is_sieved(const struct file *file, const struct batch *batch);

/* The longest span that fbtl/posix takes at once. */
size_t longest_span(void);

#endif
