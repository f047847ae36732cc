/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/coll/draws/buffer.h"

#include <stdint.h>

enum {
    MARGIN = 16, /* ints on either side, where a stray write shows */
    UNTOUCHED = -1
};

static int random_choice(const struct description *description, int block, int limit, unsigned what)
{
    return pick(limit, description->seed, (unsigned)block, what);
}

static int ints_in_element(const struct description *description, int block, int length)
{
    if (description->fixed_grain)
        return description->grain;
    if (description->arity != MANY_COUNTS && length > 0 && !random_choice(description, block, 3, 1))
        return length;
    int ints = 1 + random_choice(description, block, description->grain, 2);
    while (description->grain % ints)
        ints++;
    return ints;
}

/* `length` is that of all the blocks that will have this layout. */
static struct layout choose_element(const struct description *description, int block, int length)
{
    if (!description->seed)
        return (struct layout){description->fixed_grain && description->grain != 1 ? CONTIGUOUS
                                                                                   : PLAIN,
                               .ints = description->fixed_grain ? description->grain : 1};
    if (length == 0 && !description->fixed_grain && random_choice(description, block, 2, 3))
        return (struct layout){CONTIGUOUS, .ints = 0};
    int first_length = description->blocks ? description->lengths[block] : 0;
    struct layout layout = {1 + random_choice(description, block, STYLE_COUNT - 1, 4),
                            .ints = ints_in_element(description, block, first_length)};
    bool relative_only = description->arity == MANY_TYPES;
    if ((layout.style == PAIRS && layout.ints != 2) || layout.ints == 0 ||
        (layout.style == ABSOLUTE && relative_only))
        layout.style = CONTIGUOUS;
    return layout;
}

static void choose_geometry(struct layout *layout, int elements)
{
    layout->stride = 1;
    layout->extent = layout->ints;
    if (layout->style == ZERO_EXTENT && elements > 1)
        layout->style = COLUMNS;
    switch (layout->style) {
    case PADDED:
        layout->extent += 3;
        break;
    case STRIDED:
        layout->stride = 2;
        layout->extent = 2 * (ptrdiff_t)layout->ints + 1;
        break;
    case SHIFTED:
        layout->shift = 100000;
        break;
    case SHIFTED_BACK:
        layout->shift = -100000;
        layout->extent += 1;
        break;
    case REVERSED:
        layout->stride = -1;
        break;
    case NEGATIVE_EXTENT:
        layout->extent = -layout->ints;
        break;
    case COLUMNS:
        layout->stride = elements ? elements : 1;
        layout->extent = 1;
        break;
    case ZERO_EXTENT:
        layout->extent = 0;
        break;
    default:
        break;
    }
}

static MPI_Datatype make_type(const struct layout *layout)
{
    const MPI_Aint unit = sizeof(int);
    if (layout->style == PLAIN || layout->style == PAIRS)
        return layout->style == PLAIN ? MPI_INT : MPI_2INT;
    if (layout->style == CONTIGUOUS)
        return contiguous_ints(layout->ints);
    MPI_Datatype ints, moved, type;
    MPI_Aint shift = layout->shift * unit;
    MPI_Type_create_hvector(layout->ints, 1, layout->stride * unit, MPI_INT, &ints);
    MPI_Type_create_hindexed_block(1, 1, &shift, ints, &moved);
    MPI_Type_create_resized(moved, layout->ints % 2 ? shift : -unit, layout->extent * unit, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&ints);
    MPI_Type_free(&moved);
    return type;
}

/* Gives blocks their counts, and offsets in elements. Vectors get holes, and may run backward. */
static int count_elements(struct buffer *buffer, int first, int blocks, int ints)
{
    const struct description *description = &buffer->description;
    bool scattered = description->arity == MANY_COUNTS && description->seed;
    bool backward = scattered && random_choice(description, 0, 3, 5) == 0;
    int elements = 0;
    for (int i = 0; i < blocks; i++) {
        int block = first + (backward ? blocks - 1 - i : i);
        elements += scattered && random_choice(description, block, 3, 6) == 0;
        buffer->counts[block] = ints ? description->lengths[block] / ints : 2;
        buffer->offsets[block] = elements;
        elements += buffer->counts[block];
    }
    return elements;
}

/* Appends room for blocks of one layout. Returns where element 0's first int lies. */
static ptrdiff_t add_blocks(struct buffer *buffer, int first, int blocks)
{
    int length = 0;
    for (int block = first; block < first + blocks; block++)
        length += buffer->description.lengths[block];
    struct layout layout = choose_element(&buffer->description, first, length);
    int elements = count_elements(buffer, first, blocks, layout.ints);
    choose_geometry(&layout, elements);

    ptrdiff_t along = layout.extent * elements, across = layout.stride * layout.ints;
    ptrdiff_t origin =
        (ptrdiff_t)buffer->size - (along < 0 ? along : 0) - (across < 0 ? across : 0);
    buffer->size += (size_t)(labs(along) + labs(across)) + 1;
    buffer->layouts[first] = layout;
    for (int block = first; block < first + blocks; block++) {
        buffer->layouts[block] = layout;
        buffer->starts[block] = origin + buffer->offsets[block] * layout.extent;
    }
    return origin;
}

static void allocate(struct buffer *buffer)
{
    buffer->memory = malloc(buffer->size * sizeof(int));
    buffer->expected = malloc(buffer->size * sizeof(int));
    if (!buffer->memory || !buffer->expected)
        give_up("no memory");
}

static void make_with_many_types(struct buffer *buffer)
{
    for (int block = 0; block < buffer->description.blocks; block++) {
        ptrdiff_t origin = add_blocks(buffer, block, 1);
        struct layout *layout = &buffer->layouts[block];
        buffer->types[block] = layout->type = make_type(layout);
        buffer->wide_offsets[block] = (origin - layout->shift) * (MPI_Aint)sizeof(int);
        buffer->offsets[block] = (int)buffer->wide_offsets[block];
    }
    buffer->size += MARGIN;
    allocate(buffer);
    buffer->address = buffer->memory;
}

void make_buffer(struct buffer *buffer, const struct description *description)
{
    *buffer = (struct buffer){.description = *description, .size = MARGIN};
    if (description->arity == MANY_TYPES) {
        make_with_many_types(buffer);
        return;
    }
    ptrdiff_t origin = add_blocks(buffer, 0, description->blocks);
    buffer->size += MARGIN;
    allocate(buffer);
    struct layout *layout = &buffer->layouts[0];
    intptr_t first_int = (intptr_t)(buffer->memory + origin);
    if (layout->style == ABSOLUTE)
        layout->shift = first_int / (intptr_t)sizeof(int);
    buffer->address = (void *)(first_int - layout->shift * (intptr_t)sizeof(int));
    buffer->types[0] = layout->type = make_type(layout);
}

void make_twin_buffer(struct buffer *buffer, const struct buffer *original)
{
    *buffer = *original;
    allocate(buffer);
    buffer->address = (void *)((intptr_t)original->address + (intptr_t)buffer->memory -
                               (intptr_t)original->memory);
    buffer->layouts[0].type = NULL;
}

/* The arrays that MPI has been given must not change, so this frees through other handles. */
void free_types(struct buffer *buffer)
{
    int types = buffer->description.arity == MANY_TYPES ? buffer->description.blocks : 1;
    for (int i = 0; i < types; i++) {
        struct layout *layout = &buffer->layouts[i];
        if (layout->type && layout->style != PLAIN && layout->style != PAIRS)
            MPI_Type_free(&layout->type);
        layout->type = NULL;
    }
}

void free_buffer(struct buffer *buffer)
{
    free_types(buffer);
    free(buffer->memory);
    free(buffer->expected);
}

void clear_buffer(struct buffer *buffer)
{
    memset(buffer->memory, UNTOUCHED, buffer->size * sizeof(int));
    memset(buffer->expected, UNTOUCHED, buffer->size * sizeof(int));
}

ptrdiff_t place_of(const struct buffer *buffer, int block, int index)
{
    const struct layout *layout = &buffer->layouts[block];
    return buffer->starts[block] + index / layout->ints * layout->extent +
           index % layout->ints * layout->stride;
}

void print_buffer(const char *name, const struct buffer *buffer)
{
    for (int block = 0; block < buffer->description.blocks; block++) {
        const struct layout *layout = &buffer->layouts[block];
        printf("CASE world rank %d %s block %d: %d x {%d ints, stride %td, extent %td, shift %td} "
               "at %d\n",
               world_rank, name, block, buffer->counts[block], layout->ints, layout->stride,
               layout->extent, layout->shift, buffer->offsets[block]);
    }
}
