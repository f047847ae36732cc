/* SPDX-License-Identifier: BSD-3-Clause */
/* Open MPI moves the data between the program's layout and a small buffer without converting it, as
 * for a message. This file converts between that buffer and external32. */
#include "common/external32/convert.h"

#include "common/external32/signature.h"
#include "common/lib/quad.h"

#include "opal/util/arch.h"

#include <endian.h>
#include <string.h>
#include <wchar.h>

struct stream {
    opal_convertor_t *convertor;
    bool packs;
    int status;
    char *external;                          /* the next item */
    struct hotfix_external32_window *window; /* NULL if `external` has room for all */
    char *window_end;
    size_t converted;
    size_t next, filled; /* places in `native` */
    char native[8192];
};

#define SWAP_EACH(bits, to, from, bytes)                         \
    for (size_t at = 0; at < (bytes); at += (bits) / CHAR_BIT) { \
        uint##bits##_t number;                                   \
        memcpy(&number, (from) + at, sizeof number);             \
        number = htobe##bits(number);                            \
        memcpy((to) + at, &number, sizeof number);               \
    }

/* Between the machine's order of bytes and the big-endian one, either way. */
static void reorder(char *to, const char *from, size_t bytes, size_t width)
{
    if (width == 1 || BYTE_ORDER == BIG_ENDIAN) {
        memcpy(to, from, bytes);
    } else if (width == 2) {
        SWAP_EACH(16, to, from, bytes)
    } else if (width == 4) {
        SWAP_EACH(32, to, from, bytes)
    } else if (width == 8) {
        SWAP_EACH(64, to, from, bytes)
    } else {
        for (size_t at = 0; at < bytes; at += width)
            for (size_t i = 0; i < width; i++)
                to[at + i] = from[at + width - 1 - i];
    }
}

/* For one number whose encoding is not HOTFIX_SAME_BITS. False if it does not fit. */
static inline bool encode(enum hotfix_encoding encoding, char *external, const char *native)
{
    if (encoding == HOTFIX_AS_QUAD) {
        long double number;
        memcpy(&number, native, sizeof number);
        hotfix_quad quad = number;
        reorder(external, (const char *)&quad, sizeof quad, sizeof quad);
        return true;
    }
    if (encoding == HOTFIX_SHORTER_CHARACTER) {
        wchar_t character;
        memcpy(&character, native, sizeof character);
        memcpy(external, &(uint16_t){htobe16((uint16_t)character)}, sizeof(uint16_t));
        return character == (uint16_t)character;
    }
    unsigned long number;
    memcpy(&number, native, sizeof number);
    memcpy(external, &(uint32_t){htobe32((uint32_t)number)}, sizeof(uint32_t));
    return true;
}

static inline void decode(enum hotfix_encoding encoding, char *native, const char *external)
{
    if (encoding == HOTFIX_AS_QUAD) {
        hotfix_quad quad;
        reorder((char *)&quad, external, sizeof quad, sizeof quad);
        memcpy(native, &(long double){(long double)quad}, sizeof(long double));
    } else if (encoding == HOTFIX_SHORTER_CHARACTER) {
        uint16_t character;
        memcpy(&character, external, sizeof character);
        memcpy(native, &(wchar_t){be16toh(character)}, sizeof(wchar_t));
    } else {
        uint32_t bits;
        memcpy(&bits, external, sizeof bits);
        bits = be32toh(bits);
        long number = encoding == HOTFIX_SHORTER_SIGNED ? (long)(int32_t)bits : (long)bits;
        memcpy(native, &number, sizeof number);
    }
}

static void convert_items(struct stream *stream, const struct hotfix_signature *item, size_t count)
{
    char *native = stream->native + stream->next, *external = stream->external;
    size_t width = item->native_bytes / item->numbers, step = item->external_bytes / item->numbers;
    const enum hotfix_encoding encoding = item->encoding;
    const bool packs = stream->packs;
    stream->next += count * item->native_bytes;
    stream->converted += count * item->native_bytes;
    stream->external += count * item->external_bytes;
    if (encoding == HOTFIX_SAME_BITS) {
        reorder(packs ? external : native, packs ? native : external, count * item->native_bytes,
                width);
        return;
    }
    for (size_t left = count * item->numbers; left > 0; left--, native += width, external += step)
        if (!packs)
            decode(encoding, native, external);
        else if (!encode(encoding, external, native))
            stream->status = MPI_ERR_CONVERSION;
}

/* Fetches more of the program's data, or hands over what has been converted. */
static void exchange(struct stream *stream)
{
    size_t kept = stream->packs ? stream->filled - stream->next : 0, moved = 0;
    memmove(stream->native, stream->native + stream->next, kept);
    struct iovec piece = {stream->native + kept,
                          stream->packs ? sizeof stream->native - kept : stream->next};
    uint32_t pieces = 1;
    int outcome = stream->packs ? opal_convertor_pack(stream->convertor, &piece, &pieces, &moved)
                                : opal_convertor_unpack(stream->convertor, &piece, &pieces, &moved);
    if (outcome < 0 || moved == 0 || (!stream->packs && moved != stream->next))
        stream->status = MPI_ERR_INTERN;
    stream->next = 0;
    stream->filled = stream->packs ? kept + moved : sizeof stream->native;
}

/* Empties the window, or fills it up. The status MPI_ERR_TRUNCATE says that this has fallen short.
 */
static void turn_window(struct stream *stream)
{
    struct hotfix_external32_window *window = stream->window;
    size_t kept = stream->packs ? 0 : (size_t)(stream->window_end - stream->external);
    size_t asked = stream->packs ? (size_t)(stream->external - window->bytes) : window->room - kept;
    memmove(window->bytes, stream->external, kept);
    size_t moved = window->move ? window->move(window, window->bytes + kept, asked) : 0;
    stream->external = window->bytes;
    stream->window_end = window->bytes + (stream->packs ? window->room : kept + moved);
    if (stream->packs ? moved < asked : moved == 0)
        stream->status = MPI_ERR_TRUNCATE;
}

/* How many of `wanted` items can be converted now. If none, it makes way for some. */
static size_t items_ready(struct stream *stream, const struct hotfix_signature *item, size_t wanted)
{
    size_t fit = (stream->filled - stream->next) / item->native_bytes;
    if (fit == 0) {
        exchange(stream);
    } else if (stream->window) {
        size_t in_window = (size_t)(stream->window_end - stream->external) / item->external_bytes;
        fit = fit < in_window ? fit : in_window;
        if (fit == 0)
            turn_window(stream);
    }
    return fit < wanted ? fit : wanted;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void follow(struct stream *stream, const struct hotfix_signature *signature)
{
    for (size_t left = signature->repeats; left > 0 && stream->status == MPI_SUCCESS;) {
        size_t done = 1;
        for (int i = 0; i < signature->part_count; i++)
            follow(stream, &signature->parts[i]);
        if (signature->part_count == 0) {
            done = items_ready(stream, signature, left);
            if (done > 0)
                convert_items(stream, signature, done);
        }
        left -= done;
    }
}

/* The caller has set the direction and the external side. */
static int run(struct stream *stream, const struct hotfix_signature *signature, void *buffer,
               size_t count, ompi_datatype_t *type)
{
    stream->convertor = opal_convertor_create((int32_t)opal_local_arch, 0);
    stream->status = stream->convertor ? MPI_SUCCESS : MPI_ERR_NO_MEM;
    stream->converted = stream->next = 0;
    stream->filled = stream->packs ? 0 : sizeof stream->native;
    if (!stream->convertor)
        return stream->status;
    if (stream->packs)
        opal_convertor_prepare_for_send(stream->convertor, &type->super, count, buffer);
    else
        opal_convertor_prepare_for_recv(stream->convertor, &type->super, count, buffer);
    follow(stream, signature);
    if (!stream->packs && stream->next > 0 &&
        (stream->status == MPI_SUCCESS || stream->status == MPI_ERR_TRUNCATE))
        exchange(stream);
    OBJ_RELEASE(stream->convertor);
    return stream->status;
}

/* Without `external` it only measures. */
static int convert(bool packs, void *buffer, size_t count, ompi_datatype_t *type, char *external,
                   size_t room, size_t *bytes)
{
    struct hotfix_signature signature;
    int status = hotfix_signature_of(type, count, &signature);
    *bytes = signature.repeats * signature.external_bytes;
    struct stream stream; /* not zeroed, since it is large */
    stream.packs = packs;
    stream.external = external;
    stream.window = NULL;
    if (status == MPI_SUCCESS && external)
        status = *bytes > room ? MPI_ERR_TRUNCATE : run(&stream, &signature, buffer, count, type);
    hotfix_signature_free(&signature);
    return status;
}

int hotfix_external32_size(ompi_datatype_t *type, size_t count, size_t *bytes)
{
    return convert(true, NULL, count, type, NULL, 0, bytes);
}

int hotfix_external32_pack(const void *buffer, size_t count, ompi_datatype_t *type, void *external,
                           size_t room, size_t *bytes)
{
    return convert(true, (void *)buffer, count, type, external, room, bytes);
}

int hotfix_external32_unpack(void *buffer, size_t count, ompi_datatype_t *type,
                             const void *external, size_t room, size_t *bytes)
{
    return convert(false, buffer, count, type, (char *)external, room, bytes);
}

int hotfix_external32_stream(bool packs, void *buffer, size_t count, ompi_datatype_t *type,
                             struct hotfix_external32_window *window, size_t *converted)
{
    struct stream stream = {.packs = packs,
                            .external = window->bytes,
                            .window = window,
                            .window_end = window->bytes + (packs ? window->room : window->filled)};
    struct hotfix_signature signature;
    stream.status = hotfix_signature_of(type, count, &signature);
    if (stream.status == MPI_SUCCESS &&
        run(&stream, &signature, buffer, count, type) == MPI_SUCCESS && packs)
        turn_window(&stream);
    hotfix_signature_free(&signature);
    *converted = packs && stream.status != MPI_SUCCESS ? 0 : stream.converted;
    return stream.status == MPI_ERR_TRUNCATE ? MPI_SUCCESS : stream.status;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool reencodes(const struct hotfix_signature *signature)
{
    bool found =
        signature->numbers > 0 && (signature->encoding != HOTFIX_SAME_BITS ||
                                   signature->native_bytes > signature->numbers * sizeof(double));
    for (int i = 0; i < signature->part_count && !found; i++)
        found = reencodes(&signature->parts[i]);
    return found;
}

bool hotfix_external32_reencodes(ompi_datatype_t *type)
{
    struct hotfix_signature signature;
    bool found = hotfix_signature_of(type, 1, &signature) == MPI_SUCCESS && reencodes(&signature);
    hotfix_signature_free(&signature);
    return found;
}
