/* SPDX-License-Identifier: BSD-3-Clause */
/* external32 is big-endian. A long has 4 bytes in it, a wide character 2, and a long double is
 * IEEE's number of 16 bytes. Unpacking undoes packing. */
#include "reproducers/harness.h"

#include <wchar.h>

/* `copy` gets what is unpacked. */
static void expect_format(const void *value, void *copy, MPI_Datatype type, const char *format,
                          MPI_Aint length)
{
    char packed[64] = {0};
    MPI_Aint promised, written = 0, consumed = 0;
    MUST(MPI_Pack_external_size("external32", 1, type, &promised));
    EXPECT_EQUAL(promised, length);
    MUST(MPI_Pack_external("external32", value, 1, type, packed, length, &written));
    EXPECT_EQUAL(written, length);
    EXPECT_EQUAL(memcmp(packed, format, (size_t)length), 0);
    MUST(MPI_Unpack_external("external32", packed, length, &consumed, copy, 1, type));
    EXPECT_EQUAL(consumed, length);
}

REPRODUCER(external32_formats)
{
    const char one_and_a_half[16] = "\x3f\xff\x80";
    long integer = 0;
    wchar_t character = 0;
    long double real = 0;
    reach_defect();
    expect_format(&(long){-2}, &integer, MPI_LONG, "\xff\xff\xff\xfe", 4);
    expect_format(&(wchar_t){0x20ac}, &character, MPI_WCHAR, "\x20\xac", 2);
    expect_format(&(long double){1.5L}, &real, MPI_LONG_DOUBLE, one_and_a_half, 16);
    expect(integer == -2 && character == 0x20ac && real == 1.5L, "unpacking changed a value");
}
