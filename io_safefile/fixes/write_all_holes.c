/* SPDX-License-Identifier: BSD-3-Clause */
/* In a collective write of small pieces, mca_fbtl_posix_pwritev_datasieving writes whole spans of
 * the file from a buffer. On 5.0 it reads only the first span beforehand, so the holes of later
 * ones get that span's bytes. On every release, holes past the end of the file get whatever the
 * heap held, and a piece that is longer than a span or lies inside another overruns the buffer.
 *
 * We sieve such a batch ourselves, with the same spans and through the same driver.
 *
 * Upstream: no report found; the loss on 5.0 came with commit 0ce7792326. */
#include "io_safefile/lib/batches.h"
#include "io_safefile/lib/descriptor.h"
#include "io_safefile/lib/stock.h"

struct span {
    int first, end; /* the pieces */
    MPI_Offset start;
    size_t length;
    bool is_uneven; /* its last piece does not end last, or is too long by itself */
};

static struct span span_from(const struct batch *batch, int first)
{
    const hotfix_piece *pieces = batch->pieces;
    struct span span = {first, first + 1, hotfix_piece_start(&pieces[first]), pieces[first].length,
                        pieces[first].length > longest_span()};
    for (size_t longest = longest_span(); span.end < batch->count && span.length <= longest;
         span.end++) {
        size_t reach = (size_t)(hotfix_piece_end(&pieces[span.end]) - span.start);
        if (reach > longest)
            break;
        span.is_uneven = reach < span.length;
        span.length = OMPIO_MAX(span.length, reach);
    }
    return span;
}

static bool has_holes(const struct batch *batch, struct span span)
{
    struct batch part = part_of(batch, span.first, span.end);
    return bytes_of_batch(&part) < span.length;
}

static enum hotfix_finding detect(struct file *file, const struct call *call)
{
    const struct batch *batch = call->batch;
    if (!is_sieved(file, batch))
        return HOTFIX_SOUND;
    bool is_exposed = false;
    struct span span = {0};
    while (span.end < batch->count) {
        size_t previous = span.length;
        span = span_from(batch, span.end);
        if (span.is_uneven ||
            (HOTFIX_OMPIO_SKIPS_LATER_READS && span.length <= previous && has_holes(batch, span)))
            return HOTFIX_HIT;
        is_exposed |= HOTFIX_OMPIO_SKIPS_LATER_READS && previous;
    }
    MPI_Offset end = span.start + (MPI_Offset)span.length;
    if (end > file->min_size && !file->size_is_fresh)
        file_size(file);
    return is_exposed || end > file->min_size ? HOTFIX_EXPOSED : HOTFIX_SOUND;
}

static size_t write_singly(struct file *file, const struct call *call, struct span span)
{
    size_t written = 0;
    for (int i = span.first; i < span.end && !file->failure; i++) {
        struct batch piece = part_of(call->batch, i, i + 1);
        ssize_t result = pass_batch(file, call, &piece);
        written += result > 0 ? (size_t)result : 0;
    }
    return written;
}

static size_t sieve(struct file *file, const struct call *call, struct span span, char *buffer)
{
    ssize_t present = stock_read_span(file, buffer, span.start, span.length);
    if (present < 0)
        return write_singly(file, call, span);
    memset(buffer + present, 0, span.length - (size_t)present);
    size_t bytes = 0;
    for (int i = span.first; i < span.end; i++) {
        const hotfix_piece *piece = &call->batch->pieces[i];
        memcpy(buffer + (hotfix_piece_start(piece) - span.start), piece->memory_address,
               piece->length);
        bytes += piece->length;
    }
    hotfix_piece whole = piece_at(buffer, span.start, span.length);
    ssize_t result =
        pass_batch(file, call, &(struct batch){.writes = true, .pieces = &whole, .count = 1});
    return (size_t)result == span.length ? bytes : 0;
}

static ssize_t repair(struct file *file, const struct call *call)
{
    bool locks =
        driver_locks(file) || (HOTFIX_OMPIO_LOCKS_IN_ATOMIC_MODE && (file->traits & ATOMIC));
    size_t written = 0, room = 0;
    char *buffer = NULL;
    for (struct span span = {0}; span.end < call->batch->count && !file->failure;) {
        span = span_from(call->batch, span.end);
        bool is_one_piece = span.end - span.first == 1;
        if (!is_one_piece && span.length > room) {
            free(buffer);
            buffer = malloc(span.length);
            room = buffer ? span.length : 0;
        }
        if (is_one_piece || !buffer) {
            written += write_singly(file, call, span);
            continue;
        }
        bool locked =
            locks && lock_file(file, true, span.start, span.start + (MPI_Offset)span.length);
        written += sieve(file, call, span, buffer);
        if (locked)
            unlock_file(file);
    }
    free(buffer);
    return written == bytes_of_batch(call->batch) || file->failure ? (ssize_t)written : OMPI_ERROR;
}

static const struct io_rule sieving = {
    .actions = ON(WRITE_BATCH), .traits = SEVERAL_PIECES, .detect = detect, .repair = repair};

const struct io_fix write_all_holes_fix = {
    .base = {.id = FIX_write_all_holes},
    .rules = RULES(&sieving),
};
