/* SPDX-License-Identifier: BSD-3-Clause */
/* Views, and positions in them. */
#include "tests/io/draws/draw.h"

enum arrangement {
    ONE_VIEW,
    INTERLEAVED, /* the same vector, with displacements that differ */
    DEALT,       /* each block of one layout goes to one rank */
    UNRELATED,
    ARRANGEMENTS
};

struct view {
    long displacement;
    struct layout layout;
};

static void reset_positions(struct draw *draw)
{
    memset(draw->positions, 0, sizeof draw->positions);
    draw->shared_position = 0;
}

void set_default_views(struct draw *draw)
{
    struct layout layout = dense_layout(1);
    draw->etype = kind_of_bytes();
    draw->is_external = false;
    draw->has_one_view = true;
    for (int rank = 0; rank < draw->ranks; rank++)
        make_map(&draw->views[rank], &layout, &draw->etype->in_file, 0);
    reset_positions(draw);
}

static void add_hint(const struct draw *draw, MPI_Info hints, const char *key, const char *value)
{
    SPELL(draw, "hint %s=%s", key, value);
    MPI_Info_set(hints, key, value);
}

MPI_Info random_hints(const struct draw *draw)
{
    MPI_Info hints;
    char value[24];
    MPI_Info_create(&hints);
    snprintf(value, sizeof value, "%ld", 1 + below(draw->ranks));
    if (SOMETIMES(hints, 2))
        add_hint(draw, hints, "cb_nodes", value);
    snprintf(value, sizeof value, "%ld", draw->span / 8 + 16 + below(draw->span));
    if (SOMETIMES(hints, 2))
        add_hint(draw, hints, "cb_buffer_size", value);
    if (SOMETIMES(hints, 12))
        add_hint(draw, hints, "collective_buffering", "false");
    return hints;
}

static struct layout random_filetype(const struct draw *draw)
{
    const struct element *element = &draw->etype->in_file;
    if (!one_in(4) && ALLOWED(file_holes))
        return random_layout();
    if (element->size == element->extent && element->parts == 1 && SOMETIMES(far_positions, 6))
        return dense_layout(3 << 29);
    return dense_layout(one_in(2) ? 1 : (int)any_size(LONGEST_BLOCK));
}

/* The window is reached by the displacement, by the filetype, or only by large positions. */
static struct view placed(const struct draw *draw, struct layout layout)
{
    long base = draw->contents.base, unit = draw->etype->in_file.extent;
    struct view view = {one_in(2) ? 0 : any_size(draw->span / 4), layout};
    if (layout.shape >= SHAPE_INDEXED && !layout.is_resized && !ALLOWED(shifted_views)) {
        view.layout.extent += layout.starts[0];
        view.layout.is_resized = true;
    }
    if (one_in(2) || (base && !ALLOWED(far_positions)))
        view.displacement += base;
    else if (SOMETIMES(shifted_views, 3) && !is_sequential(draw))
        view.layout.lead = (base / unit + below(4)) * unit;
    return view;
}

static void interleave(const struct draw *draw, struct view *views)
{
    int length = (int)any_size(LONGEST_BLOCK), share = length + (one_in(2) ? 0 : (int)any_size(8));
    struct view first = placed(draw, vector_layout((int)any_size(4), length, draw->ranks * share));
    for (int rank = 0; rank < draw->ranks; rank++) {
        views[rank] = first;
        views[rank].displacement += (long)rank * share * draw->etype->in_file.extent;
    }
}

static void deal(const struct draw *draw, struct view *views)
{
    struct view whole = placed(draw, random_layout());
    for (int rank = 0; rank < draw->ranks; rank++)
        views[rank] = whole;
    for (int block = 0; block < whole.layout.blocks; block++) {
        long owner = below(draw->ranks);
        for (int rank = 0; rank < draw->ranks; rank++)
            if (rank != owner)
                drop_block(&views[rank].layout, block);
    }
}

static void arrange(struct draw *draw, struct view *views)
{
    enum arrangement arrangement = (enum arrangement)below(ARRANGEMENTS + 1) % ARRANGEMENTS;
    if (is_sequential(draw) || !ALLOWED(individual) || !ALLOWED(file_holes))
        arrangement = ONE_VIEW;
    draw->has_one_view = arrangement == ONE_VIEW;
    if (arrangement == INTERLEAVED) {
        interleave(draw, views);
    } else if (arrangement == DEALT && ALLOWED(empty_views)) {
        deal(draw, views);
    } else {
        for (int rank = 0; rank < draw->ranks; rank++)
            views[rank] =
                rank && draw->has_one_view ? views[0] : placed(draw, random_filetype(draw));
    }
    if (!draw->has_one_view && SOMETIMES(empty_views, 6))
        views[below(draw->ranks)].layout = dense_layout(0);
}

/* MPI_File_set_view refuses a filetype whose blocks would overlap in memory. */
static void count_in_elements(struct layout *layout)
{
    if (layout->shape == SHAPE_HVECTOR)
        layout->shape = SHAPE_VECTOR;
    if (layout->shape > SHAPE_INDEXED)
        layout->shape = SHAPE_INDEXED;
    layout->copies = 1;
}

void set_views(struct draw *draw)
{
    struct view views[MOST_RANKS] = {0};
    long current = is_sequential(draw) ? byte_offset_of(draw, 0, draw->shared_position) : 0;
    draw->is_external = SOMETIMES(external32, 4);
    draw->etype = one_in(5) ? kind_of_bytes() : random_kind(draw->is_external);
    const struct element *element = &draw->etype->in_file;
    const char *representation = draw->is_external ? "external32" : "native";
    arrange(draw, views);
    for (int rank = 0; rank < draw->ranks; rank++) {
        if (is_sequential(draw))
            views[rank].displacement = current;
        if (element->size < draw->etype->in_memory.size)
            count_in_elements(&views[rank].layout);
        make_map(&draw->views[rank], &views[rank].layout, element, views[rank].displacement);
        SPELL(draw, "rank %d: MPI_File_set_view at %ld, %s, %s of %s", rank,
              views[rank].displacement, representation, describe(&views[rank].layout),
              draw->etype->name);
    }
    reset_positions(draw);

    MPI_Info hints = random_hints(draw);
    MPI_Datatype filetype = make_type(&views[draw->self].layout, element);
    CALL(MPI_File_set_view(
        draw->file, is_sequential(draw) ? MPI_DISPLACEMENT_CURRENT : views[draw->self].displacement,
        element->type, filetype, representation, hints));
    free_type(&filetype, element);
    MPI_Info_free(&hints);

    MPI_Aint extent;
    CALL(MPI_File_get_type_extent(draw->file, element->type, &extent));
    require_equal(extent, element->extent, "the etype's extent in the file");
}

long byte_offset_of(const struct draw *draw, int rank, long position)
{
    return piece_at(&draw->views[rank], position * draw->etype->in_file.size, 0, 1).offset;
}

long position_at(const struct draw *draw, int rank, long offset)
{
    const struct map *view = &draw->views[rank];
    if (view->size == 0)
        return 0;
    long low = 0, high = (offset / view->extent + 1) * (view->size / draw->etype->in_file.size);
    while (low < high) {
        long middle = low + (high - low) / 2;
        if (byte_offset_of(draw, rank, middle) >= offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

long random_offset(const struct draw *draw)
{
    const struct contents *contents = &draw->contents;
    long choice = below(4), near_end = contents->size - any_size(draw->span) + 1;
    if (choice == 0 || (choice == 1 && near_end < contents->base))
        return contents->base;
    return choice == 1 ? near_end : contents->base + below(draw->span);
}

bool is_in_window(const struct draw *draw, int rank, long position)
{
    long at = byte_offset_of(draw, rank, position) - draw->contents.base;
    return at >= 0 && at < draw->contents.window;
}

struct move {
    int whence;
    long offset;
    const char *name;
};

static struct move random_move(const struct draw *draw, int rank, long from, long to, bool is_calm)
{
    long choice = below(3), end = position_at(draw, rank, draw->contents.size);
    if (choice == 0 && is_calm && ALLOWED(seek_end) && (end > 0 || ALLOWED(early_end)))
        return (struct move){MPI_SEEK_END, to - end, "MPI_SEEK_END"};
    return choice == 1 ? (struct move){MPI_SEEK_CUR, to - from, "MPI_SEEK_CUR"}
                       : (struct move){MPI_SEEK_SET, to, "MPI_SEEK_SET"};
}

void seek(struct draw *draw, int rank, long position, bool is_calm)
{
    if (draw->views[rank].size == 0)
        return;
    struct move move = random_move(draw, rank, draw->positions[rank], position, is_calm);
    SPELL(draw, "rank %d: MPI_File_seek %ld from %s, to %ld", rank, move.offset, move.name,
          position);
    if (rank == draw->self)
        CALL(MPI_File_seek(draw->file, move.offset, move.whence));
    draw->positions[rank] = position;
}

void seek_shared(struct draw *draw, long position)
{
    struct move move = random_move(draw, 0, draw->shared_position, position, true);
    SPELL(draw, "MPI_File_seek_shared %ld from %s, to %ld", move.offset, move.name, position);
    CALL(MPI_File_seek_shared(draw->file, move.offset, move.whence));
    draw->shared_position = position;
}

void check_positions(const struct draw *draw)
{
    MPI_Offset found;
    long position = draw->positions[draw->self];
    if (can_seek_shared(draw)) {
        CALL(MPI_File_get_position_shared(draw->file, &found));
        require_equal(found, draw->shared_position, "the shared position");
    }
    if (is_sequential(draw) || draw->views[draw->self].size == 0)
        return;
    CALL(MPI_File_get_position(draw->file, &found));
    require_equal(found, position, "the position");
    CALL(MPI_File_get_byte_offset(draw->file, position, &found));
    require_equal(found, byte_offset_of(draw, draw->self, position), "the position's byte offset");
}
