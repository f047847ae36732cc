/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI's predefined types and operations, and the ways in which a datatype can lay elements out. */
#ifndef REPRODUCERS_OSC_LIB_ELEMENTS_H
#define REPRODUCERS_OSC_LIB_ELEMENTS_H

#include "reproducers/osc/lib/windows.h"

enum number {
    NOTHING,
    INTEGER,
    NATURAL,
    TRUTH,
    REAL
};

/* A complex number or a pair has two fields. */
struct element {
    MPI_Datatype type;
    const char *name;
    MPI_Aint extent;
    struct field {
        enum number number;
        int offset, size;
    } fields[2];
};

/* Those that this MPI has. */
const struct element *all_elements(int *count);
const struct element *element_of(MPI_Datatype type);

struct named_op {
    MPI_Op op;
    const char *name;
};

enum {
    OP_COUNT = 14
};

const struct named_op *all_ops(void);

bool op_applies(MPI_Op op, const struct element *element);
bool can_swap(const struct element *element);

/* These leave an element's padding alone. */
void invent_value(const struct element *element, char *at, uint64_t *seed);
void copy_value(const struct element *element, char *to, const char *from);
void combine_values(const struct element *element, MPI_Op op, char *to, const char *from);

/* Clears the bytes of a long double that hold nothing, and that arithmetic may leave dirty. */
void tidy_value(const struct element *element, char *at);

enum form {
    PLAIN,
    WRAPPED,  /* a count of a contiguous type */
    LATE,     /* one block that starts past the address */
    EARLY,    /* one block that starts before it */
    STRIDED,  /* one vector */
    RESIZED,  /* a count of a type with a gap */
    REVERSED, /* descending addresses, all before the address */
    RAGGED,   /* blocks of several lengths */
    FORM_COUNT
};

/* It stays within 2 * length + 4 elements. */
struct shape {
    enum form form;
    int length; /* in elements */
    int count;
    MPI_Datatype type;
    MPI_Aint lead; /* the address to pass, from the start of the space that the shape uses */
};

struct shape make_shape(enum form form, const struct element *element, int length);
void free_shape(struct shape *shape);

/* Where an element lies, from the start of that space. */
MPI_Aint shape_offset(const struct shape *shape, const struct element *element, int index);

#endif
