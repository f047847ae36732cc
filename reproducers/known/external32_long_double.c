/* SPDX-License-Identifier: BSD-3-Clause */
/* In external32 a long double is a big-endian IEEE number of 16 bytes, and unpacking undoes
 * packing. Stock does not get x86's format of 80 bits there and back. */
#include "reproducers/known/lib/workaround.h"

/* Packs two items and unpacks them. Returns whether the packed bytes begin with `start`. */
static bool round_trip(const void *values, void *copies, MPI_Datatype type, const char *start)
{
    char packed[128] = {0};
    MPI_Aint length = 0, position = 0;
    MUST(MPI_Pack_external("external32", values, 2, type, packed, sizeof packed, &length));
    MUST(MPI_Unpack_external("external32", packed, length, &position, copies, 2, type));
    return memcmp(packed, start, strlen(start)) == 0;
}

static void expect_round_trip(MPI_Datatype type, int numbers)
{
    long double values[4] = {1.5L, -40.25L, 3, 9}, copies[4] = {0};
    expect(round_trip(values, copies, type, "\x3f\xff\x80"), "1.5 was packed as another number");
    for (int i = 0; i < numbers; i++)
        expect(copies[i] == values[i], "%Lg was unpacked as %Lg", values[i], copies[i]);
}

REPRODUCER(external32_long_double)
{
    double values[2] = {1.5, -40.25}, copies[2] = {0};
    expect_workaround(round_trip(values, copies, MPI_DOUBLE, "\x3f\xf8") && copies[1] == values[1]);
    reach_defect();
    expect_round_trip(MPI_LONG_DOUBLE, 2);
    expect_round_trip(MPI_C_LONG_DOUBLE_COMPLEX, 4);
}
