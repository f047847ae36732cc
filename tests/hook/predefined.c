/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/hook/predefined.h"

#include "common/lib/quad.h"

#include <stddef.h>
#include <wchar.h>

/* clang-format off */
#define ONE(type, group, number, c, external) \
    {type, #type, group, sizeof(c), {{number, 0, sizeof(c), external}}}
#define TWO(type, group, number, c, external) \
    {type, #type, group, 2 * sizeof(c), \
     {{number, 0, sizeof(c), external}, {number, sizeof(c), sizeof(c), external}}}
#define WITH_INT(type, number, c, external) \
    {type, #type, PAIR, sizeof(struct { c value; int index; }), \
     {{number, 0, sizeof(c), external}, {SIGNED, sizeof(c) < 4 ? 4 : sizeof(c), 4, 4}}}
/* clang-format on */

static const struct predefined all[] = {
    ONE(MPI_CHAR, NO_OPERATIONS, SIGNED, char, 1),
    ONE(MPI_WCHAR, NO_OPERATIONS, UNSIGNED, wchar_t, 2),
    ONE(MPI_PACKED, NO_OPERATIONS, UNSIGNED, char, 1),
    ONE(MPI_BYTE, BYTE, UNSIGNED, char, 1),
    ONE(MPI_SIGNED_CHAR, C_INTEGER, SIGNED, char, 1),
    ONE(MPI_UNSIGNED_CHAR, C_INTEGER, UNSIGNED, char, 1),
    ONE(MPI_SHORT, C_INTEGER, SIGNED, short, 2),
    ONE(MPI_UNSIGNED_SHORT, C_INTEGER, UNSIGNED, short, 2),
    ONE(MPI_INT, C_INTEGER, SIGNED, int, 4),
    ONE(MPI_UNSIGNED, C_INTEGER, UNSIGNED, int, 4),
    ONE(MPI_LONG, C_INTEGER, SIGNED, long, 4),
    ONE(MPI_UNSIGNED_LONG, C_INTEGER, UNSIGNED, long, 4),
    ONE(MPI_LONG_LONG, C_INTEGER, SIGNED, long long, 8),
    ONE(MPI_UNSIGNED_LONG_LONG, C_INTEGER, UNSIGNED, long long, 8),
    ONE(MPI_INT8_T, C_INTEGER, SIGNED, int8_t, 1),
    ONE(MPI_UINT8_T, C_INTEGER, UNSIGNED, int8_t, 1),
    ONE(MPI_INT16_T, C_INTEGER, SIGNED, int16_t, 2),
    ONE(MPI_UINT16_T, C_INTEGER, UNSIGNED, int16_t, 2),
    ONE(MPI_INT32_T, C_INTEGER, SIGNED, int32_t, 4),
    ONE(MPI_UINT32_T, C_INTEGER, UNSIGNED, int32_t, 4),
    ONE(MPI_INT64_T, C_INTEGER, SIGNED, int64_t, 8),
    ONE(MPI_UINT64_T, C_INTEGER, UNSIGNED, int64_t, 8),
    ONE(MPI_AINT, OTHER_INTEGER, SIGNED, MPI_Aint, 8),
    ONE(MPI_OFFSET, OTHER_INTEGER, SIGNED, MPI_Offset, 8),
    ONE(MPI_COUNT, OTHER_INTEGER, SIGNED, MPI_Count, 8),
    ONE(MPI_C_BOOL, LOGICAL, UNSIGNED, bool, 1),
    ONE(MPI_CXX_BOOL, LOGICAL, UNSIGNED, bool, 1),
    ONE(MPI_FLOAT, FLOATING, REAL, float, 4),
    ONE(MPI_DOUBLE, FLOATING, REAL, double, 8),
    ONE(MPI_LONG_DOUBLE, FLOATING, REAL, long double, 16),
    TWO(MPI_C_FLOAT_COMPLEX, COMPLEX, REAL, float, 4),
    TWO(MPI_C_DOUBLE_COMPLEX, COMPLEX, REAL, double, 8),
    TWO(MPI_C_LONG_DOUBLE_COMPLEX, COMPLEX, REAL, long double, 16),
    TWO(MPI_CXX_FLOAT_COMPLEX, COMPLEX, REAL, float, 4),
    TWO(MPI_CXX_DOUBLE_COMPLEX, COMPLEX, REAL, double, 8),
    TWO(MPI_CXX_LONG_DOUBLE_COMPLEX, COMPLEX, REAL, long double, 16),
    TWO(MPI_2INT, PAIR, SIGNED, int, 4),
    WITH_INT(MPI_SHORT_INT, SIGNED, short, 2),
    WITH_INT(MPI_LONG_INT, SIGNED, long, 4),
    WITH_INT(MPI_FLOAT_INT, REAL, float, 4),
    WITH_INT(MPI_DOUBLE_INT, REAL, double, 8),
    WITH_INT(MPI_LONG_DOUBLE_INT, REAL, long double, 16),
    ONE(MPI_CHARACTER, NO_OPERATIONS, UNSIGNED, char, 1),
    ONE(MPI_LOGICAL, LOGICAL, UNSIGNED, MPI_Fint, 4),
    ONE(MPI_INTEGER, OTHER_INTEGER, SIGNED, MPI_Fint, 4),
    ONE(MPI_REAL, FLOATING, REAL, float, 4),
    ONE(MPI_DOUBLE_PRECISION, FLOATING, REAL, double, 8),
    TWO(MPI_COMPLEX, COMPLEX, REAL, float, 4),
    TWO(MPI_DOUBLE_COMPLEX, COMPLEX, REAL, double, 8),
    TWO(MPI_2INTEGER, PAIR, SIGNED, MPI_Fint, 4),
    TWO(MPI_2REAL, PAIR, REAL, float, 4),
    TWO(MPI_2DOUBLE_PRECISION, PAIR, REAL, double, 8),
#ifdef MPI_REAL8 /* the sized Fortran types are optional */
    ONE(MPI_LOGICAL1, LOGICAL, UNSIGNED, int8_t, 1),
    ONE(MPI_LOGICAL2, LOGICAL, UNSIGNED, int16_t, 2),
    ONE(MPI_LOGICAL4, LOGICAL, UNSIGNED, int32_t, 4),
    ONE(MPI_LOGICAL8, LOGICAL, UNSIGNED, int64_t, 8),
    ONE(MPI_INTEGER1, OTHER_INTEGER, SIGNED, int8_t, 1),
    ONE(MPI_INTEGER2, OTHER_INTEGER, SIGNED, int16_t, 2),
    ONE(MPI_INTEGER4, OTHER_INTEGER, SIGNED, int32_t, 4),
    ONE(MPI_INTEGER8, OTHER_INTEGER, SIGNED, int64_t, 8),
    ONE(MPI_REAL4, FLOATING, REAL, float, 4),
    ONE(MPI_REAL8, FLOATING, REAL, double, 8),
    TWO(MPI_COMPLEX8, COMPLEX, REAL, float, 4),
    TWO(MPI_COMPLEX16, COMPLEX, REAL, double, 8),
#endif
#ifdef MPI_REAL16
    ONE(MPI_REAL16, FLOATING, QUAD, hotfix_quad, 16),
#endif
#ifdef MPI_COMPLEX32
    TWO(MPI_COMPLEX32, COMPLEX, QUAD, hotfix_quad, 16),
#endif
};

const struct predefined *next_predefined(const struct predefined *previous)
{
    for (const struct predefined *next = previous ? previous + 1 : all;
         next < all + sizeof all / sizeof *all; next++) {
        int size;
        MUST(MPI_Type_size(next->type, &size));
        if (size > 0)
            return next;
    }
    return NULL;
}

#define PUT(type, value) memcpy(item + field->offset, &(type){(type)(value)}, sizeof(type))
#define GET(type) (*(type *)memcpy(&(type){0}, item + field->offset, sizeof(type)))

void put_integer(const struct field *field, char *item, uint64_t value)
{
    if (field->size == 1)
        PUT(uint8_t, value);
    else if (field->size == 2)
        PUT(uint16_t, value);
    else if (field->size == 4)
        PUT(uint32_t, value);
    else
        PUT(uint64_t, value);
}

uint64_t integer_in(const struct field *field, const char *item)
{
    uint64_t bits = field->size == 1   ? GET(uint8_t)
                    : field->size == 2 ? GET(uint16_t)
                    : field->size == 4 ? GET(uint32_t)
                                       : GET(uint64_t);
    uint64_t sign = field->number == SIGNED ? UINT64_C(1) << (8 * field->size - 1) : 0;
    return (bits ^ sign) - sign;
}

void put_value(const struct field *field, char *item, long double value)
{
    if (field->number == SIGNED)
        put_integer(field, item, (uint64_t)(int64_t)value);
    else if (field->number == UNSIGNED)
        put_integer(field, item, (uint64_t)value);
    else if (field->number == QUAD)
        PUT(hotfix_quad, value);
    else if (field->size == sizeof(float))
        PUT(float, value);
    else if (field->size == sizeof(double))
        PUT(double, value);
    else if (field->number == REAL)
        PUT(long double, value);
}

long double value_in(const struct field *field, const char *item)
{
    switch (field->number) {
    case ABSENT:
        return 0;
    case SIGNED:
        return (long double)(int64_t)integer_in(field, item);
    case UNSIGNED:
        return (long double)integer_in(field, item);
    case QUAD:
        return (long double)GET(hotfix_quad);
    default:
        return field->size == sizeof(float)    ? GET(float)
               : field->size == sizeof(double) ? GET(double)
                                               : GET(long double);
    }
}

bool are_equal(const struct predefined *type, const char *item, const char *other)
{
    return value_in(&type->fields[0], item) == value_in(&type->fields[0], other) &&
           value_in(&type->fields[1], item) == value_in(&type->fields[1], other);
}

uint64_t scramble(uint64_t seed)
{
    for (int round = 0; round < 3; round++) {
        seed = (seed + 1) * UINT64_C(0x9e3779b97f4a7c15);
        seed ^= seed >> 29;
    }
    return seed;
}
