/* SPDX-License-Identifier: BSD-3-Clause */
/* Compares MPI_Pack_external, MPI_Unpack_external and MPI_Pack_external_size with the standard's
 * formats, for every predefined type in several layouts. Each that differs prints a line MISMATCH.
 */
#include "tests/hook/predefined.h"

#include <limits.h>
#include <sys/mman.h>
#include <wchar.h>

enum {
    MOST_ITEMS = 9000, /* more bytes than the plugin converts at once */
    LARGEST_ITEM = 32,
    ROOM = MOST_ITEMS * LARGEST_ITEM,
    UNTOUCHED = 0x55
};

/* The items of a buffer in the order of its type, and the bytes that they should become. */
static struct sample {
    int count;
    struct {
        const struct predefined *type;
        size_t offset;
    } items[MOST_ITEMS];
    size_t external_size;
    _Alignas(16) char native[ROOM], external[ROOM];
} sample;

static int mismatches;

static void encode_real(const struct field *field, char *item, char *external, uint64_t seed)
{
    static const struct {
        long double value;
        char as_float[16], as_double[16], as_quad[16];
    } reals[] = {
        {1.5L, "\x3f\xc0", "\x3f\xf8", "\x3f\xff\x80"},
        {-40.25L, "\xc2\x21", "\xc0\x44\x20", "\xc0\x04\x42"},
        {0x1.234568p-100L, "\x0d\x91\xa2\xb4", "\x39\xb2\x34\x56\x80", "\x3f\x9b\x23\x45\x68"},
        {0, "", "", ""},
        {__builtin_infl(), "\x7f\x80", "\x7f\xf0", "\x7f\xff"},
        /* These need a long double. */
        {0x1.23456789abcdef02p0L, "", "", "\x3f\xff\x23\x45\x67\x89\xab\xcd\xef\x02"},
        {0x1p-16383L, "", "", "\x00\x00\x80"}};
    size_t size = field->external_size, index = seed % (size == 16 ? 7 : 5);
    put_value(field, item, reals[index].value);
    memcpy(external,
           size == 4   ? reals[index].as_float
           : size == 8 ? reals[index].as_double
                       : reals[index].as_quad,
           size);
}

static void encode_integer(const struct field *field, char *item, char *external, uint64_t bits)
{
    struct field as_external = {field->number, 0, field->external_size, 0};
    char cut[8];
    put_integer(&as_external, cut, bits);
    put_integer(field, item, integer_in(&as_external, cut));
    for (size_t i = 0; i < field->external_size; i++)
        external[i] = (char)(bits >> 8 * (field->external_size - 1 - i));
}

static void add_item(const struct predefined *type, size_t offset)
{
    sample.items[sample.count].type = type;
    sample.items[sample.count++].offset = offset;
    for (const struct field *field = type->fields; field < type->fields + 2; field++) {
        uint64_t bits = scramble(sample.external_size);
        char *item = sample.native + offset, *external = sample.external + sample.external_size;
        if (field->number == REAL || field->number == QUAD)
            encode_real(field, item, external, bits);
        else if (field->number != ABSENT)
            encode_integer(field, item, external, type->group == LOGICAL ? bits % 2 : bits);
        sample.external_size += field->external_size;
    }
}

/* Whether the items are there, and nothing between them was touched. It spoils the copy. */
static bool is_unpacked(char *copy, size_t span)
{
    bool same = true;
    for (int i = 0; i < sample.count; i++) {
        const struct predefined *type = sample.items[i].type;
        char *item = copy + sample.items[i].offset;
        same = same && are_equal(type, item, sample.native + sample.items[i].offset);
        for (const struct field *field = type->fields; field < type->fields + 2; field++)
            memset(item + field->offset, UNTOUCHED, field->size);
    }
    return same && copy[0] == UNTOUCHED && memcmp(copy, copy + 1, span - 1) == 0;
}

/* The data starts at an odd position, and has just enough room. */
static const char *first_fault(int count, MPI_Datatype type)
{
    static _Alignas(16) char packed[ROOM + 2], copy[ROOM];
    MPI_Aint size = (MPI_Aint)sample.external_size, promised, position = 1, lower, extent;
    MUST(MPI_Type_get_extent(type, &lower, &extent));
    size_t span = (size_t)(lower + count * extent) + 1;
    span = span < ROOM ? span : ROOM;
    if (MPI_Pack_external_size("external32", count, type, &promised) || promised != size)
        return "size";
    packed[1 + size] = UNTOUCHED;
    if (MPI_Pack_external("external32", sample.native, count, type, packed, 1 + size, &position) ||
        position != 1 + size || packed[1 + size] != UNTOUCHED ||
        memcmp(packed + 1, sample.external, (size_t)size) != 0)
        return "packing";
    position = 1;
    memset(copy, UNTOUCHED, span);
    if (MPI_Unpack_external("external32", packed, 1 + size, &position, copy, count, type) ||
        position != 1 + size || !is_unpacked(copy, span))
        return "unpacking";
    position = 1;
    if (MPI_Pack_external("external32", sample.native, count, type, packed, size, &position) !=
            MPI_ERR_TRUNCATE ||
        MPI_Unpack_external("external32", packed, size, &position, copy, count, type) !=
            MPI_ERR_TRUNCATE ||
        position != 1)
        return "truncation";
    return NULL;
}

static void check(int count, MPI_Datatype type, const char *name, const char *layout)
{
    const char *fault = first_fault(count, type);
    if (fault)
        printf("MISMATCH %s, %s: %s\n", name, layout, fault);
    fflush(stdout);
    mismatches += fault != NULL;
    sample.count = 0;
    sample.external_size = 0;
}

/* `places` are those of one element's items, up to a negative one. Frees the type. */
static void check_derived(const struct predefined *item, MPI_Datatype type, const char *layout,
                          const int *places)
{
    enum {
        ELEMENTS = 3
    };
    MPI_Aint lower, extent;
    MUST(MPI_Type_commit(&type));
    MUST(MPI_Type_get_extent(type, &lower, &extent));
    for (size_t element = 0; element < ELEMENTS; element++)
        for (const int *place = places; *place >= 0; place++)
            add_item(item, element * (size_t)extent + (size_t)*place * item->extent);
    check(ELEMENTS, type, item->name, layout);
    MUST(MPI_Type_free(&type));
}

static void check_layouts(const struct predefined *item)
{
    MPI_Datatype plain = item->type, type, inner;
    for (size_t i = 0; i < MOST_ITEMS; i++)
        add_item(item, i * item->extent);
    check(MOST_ITEMS, plain, item->name, "plain");
    MUST(MPI_Type_dup(plain, &type));
    check_derived(item, type, "duplicate", (int[]){0, -1});
    MUST(MPI_Type_contiguous(3, plain, &type));
    check_derived(item, type, "contiguous", (int[]){0, 1, 2, -1});
    MUST(MPI_Type_vector(3, 1, 2, plain, &type));
    check_derived(item, type, "strided", (int[]){0, 2, 4, -1});
    MUST(MPI_Type_vector(3, 2, 3, plain, &type));
    check_derived(item, type, "vector", (int[]){0, 1, 3, 4, 6, 7, -1});
    MUST(MPI_Type_indexed(3, (int[]){2, 0, 1}, (int[]){4, 0, 1}, plain, &type));
    check_derived(item, type, "indexed", (int[]){4, 5, 1, -1});
    MUST(MPI_Type_create_resized(plain, 0, 2 * (MPI_Aint)item->extent, &inner));
    MUST(MPI_Type_vector(2, 2, 3, inner, &type));
    check_derived(item, type, "nested", (int[]){0, 2, 6, 8, -1});
    check_derived(item, inner, "resized", (int[]){0, -1});
    MUST(MPI_Type_create_subarray(2, (int[]){3, 4}, (int[]){2, 2}, (int[]){1, 1}, MPI_ORDER_C,
                                  plain, &type));
    check_derived(item, type, "subarray", (int[]){5, 6, 9, 10, -1});
}

/* A record with up to two items of each type, which touch. With `ordinary`, only of the types that
 * have the same bits in memory and in external32. */
static void check_records(bool ordinary)
{
    enum {
        MOST_MEMBERS = 80,
        RECORDS = 40
    };
    const struct predefined *members[MOST_MEMBERS];
    int lengths[MOST_MEMBERS], count = 0;
    MPI_Aint offsets[MOST_MEMBERS], end = 0, lower, extent;
    MPI_Datatype types[MOST_MEMBERS], record;
    for (const struct predefined *item = NULL; (item = next_predefined(item));) {
        const struct field *first = &item->fields[0];
        if (ordinary && (first->size != first->external_size || first->size > 8))
            continue;
        members[count] = item;
        types[count] = item->type;
        lengths[count] = (count + ordinary) % 3;
        offsets[count] = end;
        end += lengths[count++] * (MPI_Aint)item->extent;
    }
    MUST(MPI_Type_create_struct(count, lengths, offsets, types, &record));
    MUST(MPI_Type_commit(&record));
    MUST(MPI_Type_get_extent(record, &lower, &extent));
    for (MPI_Aint start = 0; start < RECORDS * extent; start += extent)
        for (int i = 0; i < count; i++)
            for (int j = 0; j < lengths[i]; j++)
                add_item(members[i], (size_t)(start + offsets[i]) + j * members[i]->extent);
    check(RECORDS, record, ordinary ? "ordinary types" : "all types", "struct");
    MUST(MPI_Type_free(&record));
}

/* MPI gives these their sizes by range and precision, whichever type of C stands in for them. */
static void check_fortran_kinds(void)
{
    struct predefined integer = {.name = "INTEGER of 18 digits", .fields = {{SIGNED, 0, 8, 8}}};
    struct predefined real = {.name = "REAL of 18 digits",
                              .fields = {{REAL, 0, sizeof(long double), 16}}};
    MUST(MPI_Type_create_f90_integer(18, &integer.type));
    MUST(MPI_Type_create_f90_real(18, MPI_UNDEFINED, &real.type));
    add_item(&integer, 0);
    check(1, integer.type, integer.name, "plain");
    add_item(&real, 0);
    check(1, real.type, real.name, "plain");
}

REPRODUCER(every_external_format)
{
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    reach_defect();
    for (const struct predefined *item = NULL; (item = next_predefined(item));)
        check_layouts(item);
    check_records(true);
    check_records(false);
    check_fortran_kinds();
    EXPECT_EQUAL(mismatches, 0);
}

REPRODUCER(external_limits)
{
    char packed[4];
    int number = 0;
    MPI_Aint position = 0, room = (1LL << 32) + 8;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    reach_defect();
    EXPECT_EQUAL(MPI_Pack_external("external32", &(wchar_t){0x1f600}, 1, MPI_WCHAR, packed,
                                   sizeof packed, &position),
                 MPI_ERR_CONVERSION);
    EXPECT_EQUAL(position, 0);

    char *large = mmap(NULL, (size_t)room, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (large == MAP_FAILED)
        give_up("cannot reserve 4 GiB of addresses");
    position = room - 4;
    MUST(MPI_Pack_external("external32", &(int){258}, 1, MPI_INT, large, room, &position));
    EXPECT_EQUAL(memcmp(large + room - 4, "\0\0\1\2", 4), 0);
    position -= 4;
    MUST(MPI_Unpack_external("external32", large, room, &position, &number, 1, MPI_INT));
    EXPECT_EQUAL(number, 258);
    MUST(MPI_Pack_external_size("external32", INT_MAX, MPI_LONG, &position));
    EXPECT_EQUAL(position, 4LL * INT_MAX);
}

/* For a buffer with gaps, ROMIO takes the size in external32 for that of MPI_Pack. */
REPRODUCER(longs_through_romio)
{
    const long out[] = {-7, 0, 258};
    long in[] = {0, 0, 0};
    MPI_Datatype ends;
    MPI_File file;
    MUST(MPI_Type_vector(2, 1, 2, MPI_LONG, &ends));
    MUST(MPI_Type_commit(&ends));
    MUST(MPI_File_open(MPI_COMM_SELF, argument(0),
                       MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                       &file));
    MUST(MPI_File_set_view(file, 0, MPI_LONG, MPI_LONG, "external32", MPI_INFO_NULL));
    reach_defect();
    MUST(MPI_File_write_at(file, 0, out, 1, ends, MPI_STATUS_IGNORE));
    MUST(MPI_File_read_at(file, 0, in, 1, ends, MPI_STATUS_IGNORE));
    EXPECT_EQUAL(in[0], out[0]);
    EXPECT_EQUAL(in[2], out[2]);
    MUST(MPI_File_close(&file));
    MUST(MPI_Type_free(&ends));
}
