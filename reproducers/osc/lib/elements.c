/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/osc/lib/elements.h"

#include <float.h>

#define ONE(type, number)    \
    {                        \
        type, #type, 0,      \
        {                    \
            {                \
                number, 0, 0 \
            }                \
        }                    \
    }
#define TWO(type, number)    \
    {                        \
        type, #type, 0,      \
        {                    \
            {number, 0, 0},  \
            {                \
                number, 0, 0 \
            }                \
        }                    \
    }
#define WITH_INT(type, number)          \
    {                                   \
        type, #type, 0,                 \
        {                               \
            {number, 0, 0},             \
            {                           \
                INTEGER, 0, sizeof(int) \
            }                           \
        }                               \
    }

static struct element elements[] = {
    ONE(MPI_INT, INTEGER),
    ONE(MPI_LONG, INTEGER),
    ONE(MPI_SHORT, INTEGER),
    ONE(MPI_LONG_LONG, INTEGER),
    ONE(MPI_SIGNED_CHAR, INTEGER),
    ONE(MPI_UNSIGNED_CHAR, NATURAL),
    ONE(MPI_UNSIGNED_SHORT, NATURAL),
    ONE(MPI_UNSIGNED, NATURAL),
    ONE(MPI_UNSIGNED_LONG, NATURAL),
    ONE(MPI_UNSIGNED_LONG_LONG, NATURAL),
    ONE(MPI_INT8_T, INTEGER),
    ONE(MPI_INT16_T, INTEGER),
    ONE(MPI_INT32_T, INTEGER),
    ONE(MPI_INT64_T, INTEGER),
    ONE(MPI_UINT8_T, NATURAL),
    ONE(MPI_UINT16_T, NATURAL),
    ONE(MPI_UINT32_T, NATURAL),
    ONE(MPI_UINT64_T, NATURAL),
    ONE(MPI_AINT, INTEGER),
    ONE(MPI_OFFSET, INTEGER),
    ONE(MPI_COUNT, INTEGER),
    ONE(MPI_BYTE, NATURAL),
    ONE(MPI_INTEGER, INTEGER),
    ONE(MPI_C_BOOL, TRUTH),
    ONE(MPI_CXX_BOOL, TRUTH),
    ONE(MPI_LOGICAL, TRUTH),
    ONE(MPI_FLOAT, REAL),
    ONE(MPI_DOUBLE, REAL),
    ONE(MPI_LONG_DOUBLE, REAL),
    ONE(MPI_REAL, REAL),
    ONE(MPI_DOUBLE_PRECISION, REAL),
    TWO(MPI_C_FLOAT_COMPLEX, REAL),
    TWO(MPI_C_DOUBLE_COMPLEX, REAL),
    TWO(MPI_C_LONG_DOUBLE_COMPLEX, REAL),
    TWO(MPI_CXX_FLOAT_COMPLEX, REAL),
    TWO(MPI_CXX_DOUBLE_COMPLEX, REAL),
    TWO(MPI_COMPLEX, REAL),
    TWO(MPI_DOUBLE_COMPLEX, REAL),
    TWO(MPI_2INT, INTEGER),
    TWO(MPI_2INTEGER, INTEGER),
    TWO(MPI_2REAL, REAL),
    TWO(MPI_2DOUBLE_PRECISION, REAL),
    WITH_INT(MPI_FLOAT_INT, REAL),
    WITH_INT(MPI_DOUBLE_INT, REAL),
    WITH_INT(MPI_LONG_INT, INTEGER),
    WITH_INT(MPI_SHORT_INT, INTEGER),
    WITH_INT(MPI_LONG_DOUBLE_INT, REAL),
#ifdef MPI_REAL8 /* the sized Fortran types are optional */
    ONE(MPI_INTEGER1, INTEGER),
    ONE(MPI_INTEGER2, INTEGER),
    ONE(MPI_INTEGER4, INTEGER),
    ONE(MPI_INTEGER8, INTEGER),
    ONE(MPI_REAL4, REAL),
    ONE(MPI_REAL8, REAL),
    TWO(MPI_COMPLEX8, REAL),
    TWO(MPI_COMPLEX16, REAL),
#endif
};

static bool measure(struct element *element)
{
    struct field *first = &element->fields[0], *second = &element->fields[1];
    MPI_Aint lower, true_extent;
    int size;
    MPI_Type_size(element->type, &size);
    MPI_Type_get_extent(element->type, &lower, &element->extent);
    MPI_Type_get_true_extent(element->type, &lower, &true_extent);
    if (second->number != NOTHING && second->size == 0)
        second->size = size / 2;
    second->offset = (int)true_extent - second->size;
    first->size = size - second->size;
    return size > 0;
}

const struct element *all_elements(int *count)
{
    static int kept;
    for (size_t i = 0, end = kept ? 0 : sizeof elements / sizeof *elements; i < end; i++)
        if (measure(&elements[i]))
            elements[kept++] = elements[i];
    *count = kept;
    return elements;
}

const struct element *element_of(MPI_Datatype type)
{
    int count;
    const struct element *all = all_elements(&count);
    for (int i = 0; i < count; i++)
        if (all[i].type == type)
            return &all[i];
    return NULL;
}

const struct named_op *all_ops(void)
{
#define OP(op)  \
    {           \
        op, #op \
    }
    static const struct named_op ops[OP_COUNT] = {
        OP(MPI_SUM),  OP(MPI_REPLACE), OP(MPI_NO_OP), OP(MPI_MAXLOC), OP(MPI_MINLOC),
        OP(MPI_PROD), OP(MPI_MAX),     OP(MPI_MIN),   OP(MPI_LAND),   OP(MPI_LOR),
        OP(MPI_LXOR), OP(MPI_BAND),    OP(MPI_BOR),   OP(MPI_BXOR)};
    return ops;
}

bool op_applies(MPI_Op op, const struct element *element)
{
    long double in[2] = {0}, in_out[2] = {0};
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    return op == MPI_REPLACE || op == MPI_NO_OP ||
           MPI_Reduce_local(in, in_out, 1, element->type, op) == MPI_SUCCESS;
}

bool can_swap(const struct element *element)
{
    return element->fields[0].number != REAL && element->fields[1].number == NOTHING;
}

#define STORE(type, at, value) memcpy(at, &(type){(type)(value)}, sizeof(type))

/* Small, so that no order of arithmetic rounds or overflows. Wide integers get their top bit too.
 */
static void invent_field(const struct field *field, char *at, uint64_t *seed)
{
    int value = (int)draw(seed, field->number == TRUTH ? 2 : 6) -
                (field->size >= 4 && field->number != TRUTH ? 2 : 0);
    at += field->offset;
    if (field->number == REAL && field->size == sizeof(float))
        STORE(float, at, value + 0.5);
    else if (field->number == REAL && field->size == sizeof(double))
        STORE(double, at, value + 0.5);
    else if (field->number == REAL)
        STORE(long double, at, value + 0.5);
    else if (field->size == 1)
        STORE(int8_t, at, value);
    else if (field->size == 2)
        STORE(int16_t, at, value);
    else if (field->size == 4)
        STORE(int32_t, at, value);
    else if (field->size == 8)
        STORE(int64_t, at, value);
}

void invent_value(const struct element *element, char *at, uint64_t *seed)
{
    invent_field(&element->fields[0], at, seed);
    invent_field(&element->fields[1], at, seed);
    tidy_value(element, at);
}

void copy_value(const struct element *element, char *to, const char *from)
{
    for (const struct field *field = element->fields; field < element->fields + 2; field++)
        memcpy(to + field->offset, from + field->offset, (size_t)field->size);
}

void combine_values(const struct element *element, MPI_Op op, char *to, const char *from)
{
    /* Some hosts get the signs of these wrong, so they are no judge. */
    if ((op == MPI_MIN || op == MPI_MAX) && element->extent == sizeof(int64_t) &&
        element->fields[0].number != REAL) {
        uint64_t old, new, flip = element->fields[0].number == INTEGER ? UINT64_C(1) << 63 : 0;
        memcpy(&old, to, sizeof old);
        memcpy(&new, from, sizeof new);
        if (((new ^ flip) < (old ^ flip)) == (op == MPI_MIN))
            memcpy(to, from, sizeof new);
        return;
    }
    MPI_Reduce_local(from, to, 1, element->type, op);
    tidy_value(element, to);
}

void tidy_value(const struct element *element, char *at)
{
    enum {
        X87_BYTES = 10
    };
    for (const struct field *field = element->fields; field < element->fields + 2; field++)
        if (LDBL_MANT_DIG == 64 && field->size > X87_BYTES)
            memset(at + field->offset + X87_BYTES, 0, (size_t)field->size - X87_BYTES);
}

static int position(enum form form, int length, int index)
{
    switch (form) {
    case LATE:
        return index + 3;
    case STRIDED:
    case RESIZED:
        return 2 * index;
    case REVERSED:
        return length - 1 - index;
    case RAGGED:
        return 1 + index + index / 3 + index / 7;
    default:
        return index;
    }
}

MPI_Aint shape_offset(const struct shape *shape, const struct element *element, int index)
{
    return position(shape->form, shape->length, index) * element->extent;
}

static MPI_Datatype listed(const struct shape *shape, const struct element *element)
{
    MPI_Datatype type;
    MPI_Aint *offsets = calloc((size_t)shape->length + 1, sizeof *offsets);
    for (int i = 0; i < shape->length; i++)
        offsets[i] = shape_offset(shape, element, i) - shape->lead;
    MPI_Type_create_hindexed_block(shape->length, 1, offsets, element->type, &type);
    free(offsets);
    return type;
}

struct shape make_shape(enum form form, const struct element *element, int length)
{
    struct shape shape = {form, length, 1, element->type, 0};
    if (form == EARLY || form == REVERSED)
        shape.lead = (form == EARLY ? 2 : length) * element->extent;
    if (form == PLAIN || form == RESIZED)
        shape.count = length;
    if (form == PLAIN)
        return shape;

    if (form == WRAPPED) {
        shape.count = length % 2 ? 1 : 2;
        MPI_Type_contiguous(length / shape.count, element->type, &shape.type);
    } else if (form == STRIDED) {
        MPI_Type_vector(length, 1, 2, element->type, &shape.type);
    } else if (form == RESIZED) {
        MPI_Type_create_resized(element->type, 0, 2 * element->extent, &shape.type);
    } else {
        shape.type = listed(&shape, element);
    }
    MPI_Type_commit(&shape.type);
    return shape;
}

void free_shape(struct shape *shape)
{
    if (shape->form != PLAIN)
        MPI_Type_free(&shape->type);
}
