/* SPDX-License-Identifier: BSD-3-Clause */
/* The model of the file's bytes, and the real file as POSIX shows it. */
#include "tests/io/draws/draw.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

void open_contents(struct draw *draw, long window)
{
    draw->contents = (struct contents){
        .descriptor = open(draw->path, O_RDWR | O_CREAT, 0600),
        .window = window,
        .bytes = scratch((size_t)window, 1),
        .found = scratch((size_t)window, 1),
        .written_in = scratch((size_t)window, sizeof(unsigned)),
    };
    if (draw->contents.descriptor < 0)
        give_up("cannot open %s: %s", draw->path, strerror(errno));
}

void resize_contents(struct contents *contents, long size)
{
    if (size > contents->size)
        memset(contents->bytes + (contents->size - contents->base), 0,
               (size_t)(size - contents->size));
    contents->size = size;
}

/* ompio's view of a file without holes repeats every 4 or 6 MiB. */
void reset_contents(struct draw *draw)
{
    static const long borders[] = {4L << 20, 6L << 20, 1L << 31, 1L << 32, 5L << 32};
    struct contents *contents = &draw->contents;
    long border = borders[below(sizeof borders / sizeof *borders)];
    draw->span = contents->window >> (one_in(16) ? 1 : 4 + below(6));
    long before = below(draw->span < border ? draw->span : border);
    contents->base = SOMETIMES(far, 4) ? border - before : 0;
    long length = one_in(5) ? 0 : below(2 * draw->span);
    contents->size = contents->checked_size = contents->base + length;
    fill_with_noise(contents->bytes, (size_t)length, (uint64_t)below(1L << 40));
    if (draw->self == 0 &&
        (ftruncate(contents->descriptor, 0) != 0 ||
         ftruncate(contents->descriptor, contents->base) != 0 ||
         pwrite(contents->descriptor, contents->bytes, (size_t)length, contents->base) != length))
        give_up("cannot write %s: %s", draw->path, strerror(errno));
    SPELL(draw, "the file has %ld bytes, with data from %ld on", contents->size, contents->base);
}

long room_at(const struct contents *contents, const struct map *view, long first, long count,
             bool writes)
{
    long end = writes || ALLOWED(short_reads) ? contents->window : contents->size - contents->base;
    FOR_EACH_PIECE(view, first, count)
    {
        for (long i = 0, at = piece.offset - contents->base; i < piece.length; i++, at++)
            if (at < 0 || at >= end || (writes && contents->written_in[at] == contents->step))
                return piece.done + i;
    }
    return view->size ? count : 0;
}

void model_write(struct contents *contents, const struct map *view, long first, long count,
                 const unsigned char *data)
{
    FOR_EACH_PIECE(view, first, count)
    {
        long at = piece.offset - contents->base;
        if (piece.offset + piece.length > contents->size)
            resize_contents(contents, piece.offset + piece.length);
        memcpy(contents->bytes + at, data + piece.done, (size_t)piece.length);
        for (long i = 0; i < piece.length; i++)
            contents->written_in[at + i] = contents->step;
    }
}

long model_read(const struct contents *contents, const struct map *view, long first, long count,
                unsigned char *data)
{
    FOR_EACH_PIECE(view, first, count)
    {
        long left = piece.offset < contents->size ? contents->size - piece.offset : 0;
        memcpy(data + piece.done, contents->bytes + (piece.offset - contents->base),
               (size_t)(left < piece.length ? left : piece.length));
        if (left < piece.length)
            return piece.done + left;
    }
    return count;
}

bool file_has(const struct contents *contents, const struct map *view, long first, long count,
              const unsigned char *data)
{
    FOR_EACH_PIECE(view, first, count)
    {
        size_t length = (size_t)piece.length;
        if (pread(contents->descriptor, contents->found, length, piece.offset) != piece.length ||
            memcmp(contents->found, data + piece.done, length) != 0)
            return false;
    }
    return true;
}

static void adopt_undefined_bytes(struct contents *contents)
{
    for (long at = contents->checked_size - contents->base; at < contents->size - contents->base;
         at++)
        if (contents->written_in[at] != contents->step)
            contents->bytes[at] = contents->found[at];
}

void check_contents(struct contents *contents)
{
    struct stat file;
    long length = contents->size - contents->base, at = 0;
    if (fstat(contents->descriptor, &file) != 0 ||
        pread(contents->descriptor, contents->found, (size_t)length, contents->base) < 0)
        give_up("cannot read the file: %s", strerror(errno));
    require_equal(file.st_size, contents->size, "the file's size");
    if (!ALLOWED(zeros))
        adopt_undefined_bytes(contents);
    if (memcmp(contents->found, contents->bytes, (size_t)length) == 0) {
        contents->checked_size = contents->size;
        return;
    }
    while (contents->found[at] == contents->bytes[at])
        at++;
    wrong("byte %ld of the file is %d, not %d; the step %s it, and the file had %ld bytes",
          contents->base + at, contents->found[at], contents->bytes[at],
          contents->written_in[at] == contents->step ? "wrote" : "did not name",
          contents->checked_size);
}
