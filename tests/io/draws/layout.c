/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/io/draws/layout.h"

#include "tests/io/draws/chance.h"

enum {
    BYTES,
    CHARS,
    SHORTS,
    INTS,
    DOUBLES,
    COMPLEXES,
    NARROWED_LONGS,
    TRIPLES, /* the odd etypes start here */
    PACKED_RECORDS,
    PADDED_RECORDS, /* these two are for the native representation only */
    PAIRS,
    KINDS
};

static struct kind kinds[KINDS];

static struct element repeated(MPI_Datatype type, int parts, int size)
{
    return (struct element){
        type, parts * size, parts * size, parts, {{0, size}, {size, size}, {2 * size, size}}};
}

static struct element record_with_int_at(int offset)
{
    MPI_Datatype fields, record;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offset},
                           (MPI_Datatype[]){MPI_CHAR, MPI_INT}, &fields);
    MPI_Type_create_resized(fields, 0, offset + 4, &record);
    MPI_Type_commit(&record);
    MPI_Type_free(&fields);
    return (struct element){record, offset + 4, 5, 2, {{0, 1}, {offset, 4}}};
}

static struct kind alike(const char *name, struct element element)
{
    return (struct kind){name, element, element};
}

void make_kinds(void)
{
    kinds[BYTES] = alike("byte", repeated(MPI_BYTE, 1, 1));
    kinds[CHARS] = alike("char", repeated(MPI_CHAR, 1, 1));
    kinds[SHORTS] = alike("short", repeated(MPI_SHORT, 1, 2));
    kinds[INTS] = alike("int", repeated(MPI_INT, 1, 4));
    kinds[DOUBLES] = alike("double", repeated(MPI_DOUBLE, 1, 8));
    kinds[COMPLEXES] = alike("float complex", repeated(MPI_C_FLOAT_COMPLEX, 2, 4));
    kinds[NARROWED_LONGS] =
        (struct kind){"long", repeated(MPI_LONG, 1, sizeof(long)), repeated(MPI_LONG, 1, 4)};
    kinds[TRIPLES] = alike("3 ints", repeated(contiguous_ints(3), 3, 4));
    kinds[PACKED_RECORDS] =
        (struct kind){"packed {char, int}", record_with_int_at(4), record_with_int_at(1)};
    kinds[PADDED_RECORDS] = alike("padded {char, int}", record_with_int_at(4));
    kinds[PAIRS] =
        alike("MPI_SHORT_INT", (struct element){MPI_SHORT_INT, 8, 6, 2, {{0, 2}, {4, 4}}});
}

const struct kind *kind_of_bytes(void)
{
    return &kinds[BYTES];
}

const struct kind *random_kind(bool is_external)
{
    long index = below(is_external ? PADDED_RECORDS : KINDS);
    if ((index == NARROWED_LONGS && !(is_external && ALLOWED(narrowing))) ||
        (index >= TRIPLES && !ALLOWED(odd_etypes)))
        index = INTS;
    return &kinds[index];
}

/* The machines that the plugins run on are little-endian. */
void from_external32(const struct kind *kind, const unsigned char *file, unsigned char *memory,
                     long count)
{
    for (long i = 0; i < count * kind->in_file.parts; i++) {
        int part = (int)(i % kind->in_file.parts);
        int stored = kind->in_file.part[part].size, held = kind->in_memory.part[part].size;
        for (int byte = 0; byte < held; byte++)
            *memory++ = byte < stored ? file[stored - 1 - byte] : file[0] & 0x80 ? 0xff : 0;
        file += stored;
    }
}

struct layout dense_layout(int length)
{
    return (struct layout){length == 1 ? SHAPE_ELEMENT : SHAPE_CONTIGUOUS, .blocks = 1,
                           .lengths = {length}, .extent = length, .copies = 1};
}

struct layout vector_layout(int blocks, int length, int stride)
{
    struct layout layout = {SHAPE_VECTOR,       blocks,
                            .stride = stride,   .extent = blocks * stride,
                            .is_resized = true, .copies = 1};
    for (int block = 0; block < blocks; block++) {
        layout.starts[block] = block * stride;
        layout.lengths[block] = length;
    }
    return layout;
}

static int random_gap(void)
{
    return (int)any_size(LONGEST_BLOCK) - 1;
}

static struct layout regular_layout(enum shape shape)
{
    int blocks = (int)any_size(MOST_BLOCKS), length = (int)any_size(LONGEST_BLOCK);
    struct layout layout = vector_layout(blocks, length, length + random_gap());
    layout.shape = shape;
    if (shape != SHAPE_SUBARRAY)
        return layout;
    int above = (int)below(3), left = (int)below(layout.stride - length + 1);
    for (int block = 0; block < blocks; block++)
        layout.starts[block] += above * layout.stride + left;
    layout.extent += (above + (int)below(3)) * layout.stride;
    layout.is_resized = false;
    return layout;
}

static struct layout irregular_layout(enum shape shape)
{
    struct layout layout = {shape, (int)any_size(MOST_BLOCKS), .is_resized = true, .copies = 1};
    for (int block = 0; block < layout.blocks; block++) {
        layout.starts[block] = layout.extent + random_gap();
        layout.lengths[block] = (int)any_size(LONGEST_BLOCK);
        layout.extent = layout.starts[block] + layout.lengths[block];
    }
    layout.extent += random_gap();
    return layout;
}

struct layout random_layout(void)
{
    enum shape shape = (enum shape)(SHAPE_SUBARRAY + below(SHAPES - SHAPE_SUBARRAY));
    struct layout layout = shape < SHAPE_INDEXED ? regular_layout(shape) : irregular_layout(shape);
    int last = layout.blocks - 1;
    if (layout.is_resized && one_in(3)) {
        layout.is_resized = false;
        layout.extent = layout.starts[last] + layout.lengths[last] - layout.starts[0];
    } else if (layout.is_resized && last > 0 && SOMETIMES(empty_views, 4)) {
        drop_block(&layout, (int)below(layout.blocks));
    }
    layout.copies = one_in(5) ? 2 : 1;
    return layout;
}

static void make_irregular(struct layout *layout)
{
    if (layout->shape < SHAPE_INDEXED)
        layout->shape = SHAPE_INDEXED;
    layout->is_resized = true;
}

void drop_block(struct layout *layout, int block)
{
    make_irregular(layout);
    layout->lengths[block] = 0;
}

void shuffle_blocks(struct layout *layout)
{
    make_irregular(layout);
    for (int block = 1; block < layout->blocks; block++) {
        long other = below(block + 1);
        int start = layout->starts[other], length = layout->lengths[other];
        layout->starts[other] = layout->starts[block];
        layout->lengths[other] = layout->lengths[block];
        layout->starts[block] = start;
        layout->lengths[block] = length;
    }
}

long elements_in(const struct layout *layout)
{
    long total = 0;
    for (int block = 0; block < layout->blocks; block++)
        total += layout->lengths[block];
    return total * layout->copies;
}

const char *describe(const struct layout *layout)
{
    static const char *const shapes[SHAPES] = {"element", "contiguous", "subarray", "vector",
                                               "hvector", "indexed",    "hindexed", "struct"};
    static _Thread_local char text[100 + 24 * MOST_BLOCKS];
    char *end = text + sprintf(text, "%s(", shapes[layout->shape]);
    for (int block = 0; block < layout->blocks; block++)
        end += sprintf(end, "%d+%d ", layout->starts[block], layout->lengths[block]);
    sprintf(end, "%s %d) x%d lead %ld", layout->is_resized ? "resized" : "extent", layout->extent,
            layout->copies, (long)layout->lead);
    return text;
}

static MPI_Datatype make_blocks(const struct layout *layout, const struct element *element)
{
    MPI_Datatype old = element->type, type = old, olds[MOST_BLOCKS];
    MPI_Aint places[MOST_BLOCKS] = {0};
    int blocks = layout->blocks, length = layout->lengths[0], stride = layout->stride;
    for (int block = 0; block < MOST_BLOCKS; block++) {
        olds[block] = old;
        places[block] = (MPI_Aint)layout->starts[block] * element->extent;
    }
    if (layout->shape == SHAPE_CONTIGUOUS)
        MPI_Type_contiguous(length, old, &type);
    else if (layout->shape == SHAPE_SUBARRAY)
        MPI_Type_create_subarray(2, (int[]){layout->extent / stride, stride},
                                 (int[]){blocks, length},
                                 (int[]){layout->starts[0] / stride, layout->starts[0] % stride},
                                 MPI_ORDER_C, old, &type);
    else if (layout->shape == SHAPE_VECTOR)
        MPI_Type_vector(blocks, length, stride, old, &type);
    else if (layout->shape == SHAPE_HVECTOR)
        MPI_Type_create_hvector(blocks, length, (MPI_Aint)stride * element->extent, old, &type);
    else if (layout->shape == SHAPE_INDEXED)
        MPI_Type_indexed(blocks, layout->lengths, layout->starts, old, &type);
    else if (layout->shape == SHAPE_HINDEXED)
        MPI_Type_create_hindexed(blocks, layout->lengths, places, old, &type);
    else if (layout->shape == SHAPE_STRUCT)
        MPI_Type_create_struct(blocks, layout->lengths, places, olds, &type);
    return type;
}

void free_type(MPI_Datatype *type, const struct element *element)
{
    if (*type != element->type && *type != MPI_DATATYPE_NULL)
        MPI_Type_free(type);
}

MPI_Datatype make_type(const struct layout *layout, const struct element *element)
{
    MPI_Datatype type = make_blocks(layout, element), inner = type;
    if (layout->is_resized) {
        MPI_Type_create_resized(inner, 0, (MPI_Aint)layout->extent * element->extent, &type);
        free_type(&inner, element);
    }
    if (layout->copies > 1) {
        inner = type;
        MPI_Type_contiguous(layout->copies, inner, &type);
        free_type(&inner, element);
    }
    if (layout->lead) {
        inner = type;
        MPI_Type_create_hindexed(1, (int[]){1}, &layout->lead, inner, &type);
        free_type(&inner, element);
    }
    if (type != element->type)
        MPI_Type_commit(&type);
    return type;
}

static void add_run(struct map *map, long offset, long length)
{
    if (length)
        map->runs[map->count++] = (struct run){offset, length, map->size};
    map->size += length;
}

void make_map(struct map *map, const struct layout *layout, const struct element *element,
              long origin)
{
    long unit = element->extent;
    map->origin = origin + layout->lead;
    map->extent = layout->extent * unit;
    map->size = map->count = 0;
    for (int block = 0; block < layout->blocks; block++) {
        long start = layout->starts[block] * unit, length = layout->lengths[block] * unit;
        if (element->size == unit)
            add_run(map, start, length);
        else
            for (long at = start; at < start + length; at += unit)
                for (int part = 0; part < element->parts; part++)
                    add_run(map, at + element->part[part].offset, element->part[part].size);
    }
}

struct piece piece_at(const struct map *map, long first, long done, long count)
{
    if (done >= count || map->size == 0)
        return (struct piece){.done = done};
    long copy = (first + done) / map->size, within = (first + done) % map->size;
    int low = 0;
    for (int high = map->count; high - low > 1;) {
        int middle = (low + high) / 2;
        *(map->runs[middle].before <= within ? &low : &high) = middle;
    }
    const struct run *run = &map->runs[low];
    long skipped = within - run->before, length = run->length - skipped;
    bool is_dense = map->count == 1 && map->size == map->extent;
    return (struct piece){map->origin + copy * map->extent + run->offset + skipped,
                          is_dense || length > count - done ? count - done : length, done};
}
