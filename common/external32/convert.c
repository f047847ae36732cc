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
    char *external;      /* the next item */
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

/* NOLINTNEXTLINE(misc-no-recursion) */
static void follow(struct stream *stream, const struct hotfix_signature *signature)
{
    for (size_t left = signature->repeats; left > 0 && stream->status == MPI_SUCCESS;) {
        size_t done = 1;
        for (int i = 0; i < signature->part_count; i++)
            follow(stream, &signature->parts[i]);
        if (signature->part_count == 0) {
            size_t fit = (stream->filled - stream->next) / signature->native_bytes;
            done = fit < left ? fit : left;
            if (done > 0)
                convert_items(stream, signature, done);
            else
                exchange(stream);
        }
        left -= done;
    }
}

static int run(const struct hotfix_signature *signature, bool packs, void *buffer, size_t count,
               ompi_datatype_t *type, char *external)
{
    struct stream stream; /* not zeroed, since it is large */
    stream.convertor = opal_convertor_create((int32_t)opal_local_arch, 0);
    if (!stream.convertor)
        return MPI_ERR_NO_MEM;
    stream.packs = packs;
    stream.status = MPI_SUCCESS;
    stream.external = external;
    stream.next = 0;
    stream.filled = packs ? 0 : sizeof stream.native;
    if (packs)
        opal_convertor_prepare_for_send(stream.convertor, &type->super, count, buffer);
    else
        opal_convertor_prepare_for_recv(stream.convertor, &type->super, count, buffer);
    follow(&stream, signature);
    if (!packs && stream.next > 0 && stream.status == MPI_SUCCESS)
        exchange(&stream);
    OBJ_RELEASE(stream.convertor);
    return stream.status;
}

/* Without `external` it only measures. */
static int convert(bool packs, void *buffer, size_t count, ompi_datatype_t *type, char *external,
                   size_t room, size_t *bytes)
{
    struct hotfix_signature signature;
    int status = hotfix_signature_of(type, count, &signature);
    *bytes = signature.repeats * signature.external_bytes;
    if (status == MPI_SUCCESS && external)
        status = *bytes > room ? MPI_ERR_TRUNCATE
                               : run(&signature, packs, buffer, count, type, external);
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
