/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI's predefined datatypes, as the standard describes them. */
#ifndef TESTS_HOOK_PREDEFINED_H
#define TESTS_HOOK_PREDEFINED_H

#include "reproducers/harness.h"

#include <stdint.h>

enum number {
    ABSENT,
    SIGNED,
    UNSIGNED,
    REAL,
    QUAD /* Fortran's REAL*16 */
};

/* The groups by which MPI says which operations apply. */
enum group {
    NO_OPERATIONS = 0,
    C_INTEGER = 1 << 0,
    OTHER_INTEGER = 1 << 1,
    FLOATING = 1 << 2,
    LOGICAL = 1 << 3,
    COMPLEX = 1 << 4,
    BYTE = 1 << 5,
    PAIR = 1 << 6
};

struct predefined {
    MPI_Datatype type;
    const char *name;
    enum group group;
    size_t extent;
    struct field {
        enum number number;
        size_t offset, size, external_size;
    } fields[2];
};

/* Walks those that this build has, from NULL to NULL. */
const struct predefined *next_predefined(const struct predefined *previous);

/* An integer is cut to the field's size, or extended by its sign. */
void put_integer(const struct field *field, char *item, uint64_t value);
uint64_t integer_in(const struct field *field, const char *item);

/* For any kind of number. A long double holds every integer of 64 bits. */
void put_value(const struct field *field, char *item, long double value);
long double value_in(const struct field *field, const char *item);

bool are_equal(const struct predefined *type, const char *item, const char *other);

/* The same for each `seed`, and with all its bits mixed. */
uint64_t scramble(uint64_t seed);

#endif
