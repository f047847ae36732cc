/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads and writes. No two calls of a step write the same byte, except in the races. */
#include "tests/io/draws/draw.h"
#include "tests/io/forms.h"

enum {
    MOST_PENDING = 3,
    MARGIN = 16 /* around a buffer */
};

/* What a call moves. Its items are etypes, or anything if the etype is MPI_BYTE. */
struct plan {
    const struct form *form;
    bool writes;
    const struct kind *kind;
    struct layout layout;
    int count;
    long position, items;
    long whole;          /* the items before the end of the file */
    bool is_cut;         /* that end lies within the next */
    unsigned char *data; /* packed, in the file's representation */
};

/* This rank's call. */
struct access {
    struct plan plan;
    struct call call;
    struct map map;
    size_t length;
    unsigned char *memory, *wanted;
};

static void *allocate(size_t size)
{
    void *memory = malloc(size + 1);
    if (!memory)
        give_up("no memory for %zu bytes", size);
    return memory;
}

static long bytes_of(const struct plan *plan)
{
    return plan->items * plan->kind->in_file.size;
}

static long first_byte(const struct draw *draw, long position)
{
    return position * draw->etype->in_file.size;
}

static long position_after(const struct draw *draw, const struct plan *plan)
{
    return plan->position + bytes_of(plan) / draw->etype->in_file.size;
}

static bool is_possible(const struct draw *draw, const struct form *form)
{
    bool has_pointer = form->pointer == SHARED_POINTER
                           ? draw->has_one_view && ALLOWED(shared) &&
                                 (form->is_collective || ALLOWED(shared_seeks))
                           : !is_sequential(draw) && ALLOWED(individual);
    return has_pointer && (form->is_collective ? ALLOWED(collective) : ALLOWED(independent)) &&
           (form->timing != NONBLOCKING ||
            (form->is_collective ? ALLOWED(nonblocking_collective) : ALLOWED(nonblocking))) &&
           (form->timing != SPLIT || ALLOWED(split));
}

/* Only the blocking collective calls reach an fcoll algorithm, so they come up more often. */
static const struct form *random_form(const struct draw *draw)
{
    bool wants_algorithm = one_in(3);
    for (int tries = 0; tries < 100; tries++) {
        const struct form *form = &forms[below(FORMS)];
        bool has_algorithm = form->is_collective && form->timing == BLOCKING;
        if (is_possible(draw, form) && (has_algorithm || !wants_algorithm || tries > 50))
            return form;
    }
    return NULL;
}

static const struct form *independent_form(enum pointer pointer)
{
    enum timing timing = SOMETIMES(nonblocking, 2) ? NONBLOCKING : BLOCKING;
    const struct form *form = forms;
    while (form->pointer != pointer || form->is_collective || form->timing != timing)
        form++;
    return form;
}

static void choose_memory_type(struct plan *plan, long most_items)
{
    struct layout layout = random_layout();
    if (one_in(4))
        shuffle_blocks(&layout);
    if (one_in(4))
        layout = dense_layout((int)any_size(LONGEST_BLOCK));
    plan->layout =
        SOMETIMES(memory_types, 2) && elements_in(&layout) <= most_items ? layout : dense_layout(1);
    plan->count = (int)(most_items / elements_in(&plan->layout));
    plan->items = plan->count * elements_in(&plan->layout);
    if (most_items == 0 && SOMETIMES(empty_types, 4)) {
        plan->layout = dense_layout(0);
        plan->count = 3;
    }
}

static struct plan make_plan(const struct draw *draw, int rank, const struct form *form,
                             bool writes, long position, long most_bytes)
{
    struct plan plan = {form, writes, draw->etype, .position = position};
    if (draw->etype == kind_of_bytes() && !draw->is_external && SOMETIMES(memory_types, 2))
        plan.kind = random_kind(false);
    long room = room_at(&draw->contents, &draw->views[rank], first_byte(draw, position), most_bytes,
                        writes);
    choose_memory_type(&plan, room / plan.kind->in_file.size);
    plan.whole = plan.items;
    plan.data = allocate((size_t)bytes_of(&plan));
    return plan;
}

static void apply_to_model(struct draw *draw, int rank, struct plan *plan)
{
    long first = first_byte(draw, plan->position), bytes = bytes_of(plan);
    if (plan->writes) {
        fill_with_noise(plan->data, (size_t)bytes, (uint64_t)below(1L << 40));
        model_write(&draw->contents, &draw->views[rank], first, bytes, plan->data);
    } else {
        long found = model_read(&draw->contents, &draw->views[rank], first, bytes, plan->data);
        plan->whole = found / plan->kind->in_file.size;
        plan->is_cut = found % plan->kind->in_file.size != 0;
    }
}

static void spell_plan(const struct draw *draw, int rank, const struct plan *plan)
{
    struct call call = {.form = plan->form, .writes = plan->writes};
    if (!draw->is_spelled)
        return;
    name_call(&call);
    SPELL(draw, "rank %d: %s at %ld (byte %ld), %ld of %ld items: %d of %s of %s", rank, call.name,
          plan->position, byte_offset_of(draw, rank, plan->position), plan->whole, plan->items,
          plan->count, describe(&plan->layout), plan->kind->name);
}

/* Puts the items that exist in the file at their places in `memory`. */
static void lay_out(const struct draw *draw, const struct access *access, unsigned char *memory)
{
    const struct plan *plan = &access->plan;
    long bytes = plan->whole * plan->kind->in_memory.size;
    unsigned char *packed = allocate((size_t)bytes);
    if (draw->is_external)
        from_external32(plan->kind, plan->data, packed, plan->whole);
    else
        memcpy(packed, plan->data, (size_t)bytes);
    FOR_EACH_PIECE(&access->map, 0, bytes)
    {
        memcpy(memory + piece.offset, packed + piece.done, (size_t)piece.length);
    }
    free(packed);
}

/* `style` picks the way to complete the call, and how the type and the address share the place. */
static struct access *begin_access(const struct draw *draw, struct plan plan, long style)
{
    struct access *access = allocate(sizeof *access);
    const struct element *element = &plan.kind->in_memory;
    access->plan = plan;
    make_map(&access->map, &plan.layout, element, MARGIN);
    long reach = 0;
    for (int run = 0; run < access->map.count; run++)
        if (access->map.runs[run].offset + access->map.runs[run].length > reach)
            reach = access->map.runs[run].offset + access->map.runs[run].length;
    access->length =
        (size_t)(access->map.extent * plan.layout.copies * plan.count + reach + 2L * MARGIN);
    access->memory = memset(allocate(access->length), 0xa5, access->length);
    access->wanted = memset(allocate(access->length), 0xa5, access->length);
    lay_out(draw, access, access->wanted);
    if (plan.writes)
        memcpy(access->memory, access->wanted, access->length);

    MPI_Aint start = (MPI_Aint)(access->memory + MARGIN), leads[8] = {start, -24, 8};
    plan.layout.lead = ALLOWED(shifted_types) ? leads[style / COMPLETIONS % 8] : 0;
    enum completion completion = (enum completion)(style % COMPLETIONS);
    access->call = (struct call){
        plan.form,
        plan.writes,
        draw->file,
        plan.position,
        (void *)(start - plan.layout.lead),
        plan.count,
        make_type(&plan.layout, element),
        .completion = completion == BY_GET_STATUS && !ALLOWED(get_status) ? BY_WAIT : completion};
    name_call(&access->call);
    require_success(begin_call(&access->call), access->call.name);
    if (plan.form->timing == NONBLOCKING && ALLOWED(several))
        free_type(&access->call.type, element);
    return access;
}

static long random_style(const struct draw *draw, int rank)
{
    long style = below(8L * COMPLETIONS);
    SPELL(draw, "rank %d: completion %ld, lead %ld", rank, style % COMPLETIONS,
          style / COMPLETIONS);
    return style;
}

static void check_count(const struct access *access)
{
    const struct plan *plan = &access->plan;
    int count;
    CALL(MPI_Get_count(&access->call.status, plan->kind->in_memory.type, &count));
    if (count == plan->whole || (plan->is_cut && count == MPI_UNDEFINED) ||
        (plan->whole < plan->items && !ALLOWED(short_counts)))
        return;
    wrong("%s of %ld items has the count %d, not %ld", access->call.name, plan->items, count,
          plan->whole);
}

/* MPI does not say what a short read leaves in the rest of the buffer. ompio fills that from a
 * buffer of its own in some blocking calls. */
static void check_memory(const struct draw *draw, struct access *access)
{
    const struct plan *plan = &access->plan;
    long size = plan->kind->in_memory.size, at = 0;
    bool is_staged =
        plan->form->timing == BLOCKING && (plan->form->is_collective || draw->is_external);
    long undefined =
        ALLOWED(short_untouched) && !is_staged ? plan->is_cut : plan->items - plan->whole;
    FOR_EACH_PIECE(&access->map, plan->whole * size, undefined * size)
    {
        memcpy(access->wanted + piece.offset, access->memory + piece.offset, (size_t)piece.length);
    }
    if (memcmp(access->memory, access->wanted, access->length) == 0)
        return;
    while (access->memory[at] == access->wanted[at])
        at++;
    wrong("after %s of %ld items, of which the file has %ld, byte %ld of the buffer is %d, not %d",
          access->call.name, plan->items, plan->whole, at - MARGIN, access->memory[at],
          access->wanted[at]);
}

static void free_access(struct access *access)
{
    CALL(free_request(&access->call));
    free_type(&access->call.type, &access->plan.kind->in_memory);
    free(access->plan.data);
    free(access->memory);
    free(access->wanted);
    free(access);
}

static void end_access(const struct draw *draw, struct access *access)
{
    require_success(end_call(&access->call), access->call.name);
    check_count(access);
    check_memory(draw, access);
    free_access(access);
}

/* What the ranks' calls of one round have in common. */
struct round {
    const struct form *form;
    bool writes;
    bool is_even; /* all aim at the same place, or go on where the last one ended */
    long offset, bytes;
    bool met_the_end;
};

static long choose_position(struct draw *draw, int rank, const struct round *round)
{
    long aim = position_at(draw, rank, round->is_even ? round->offset : random_offset(draw));
    if (round->form->pointer == EXPLICIT_OFFSET)
        return aim;
    if (round->form->pointer == SHARED_POINTER)
        return draw->shared_position;
    if (one_in(2) || !is_in_window(draw, rank, draw->positions[rank]))
        seek(draw, rank, aim, !round->writes);
    return draw->positions[rank];
}

/* Returns this rank's call, or NULL if the plan is another's. */
static struct access *begin_for_rank(struct draw *draw, int rank, struct round *round)
{
    long position = choose_position(draw, rank, round);
    long bytes = one_in(8) ? 0 : round->is_even ? round->bytes : any_size(draw->span);
    struct plan plan = make_plan(draw, rank, round->form, round->writes, position, bytes);
    long end = position_after(draw, &plan);
    apply_to_model(draw, rank, &plan);
    spell_plan(draw, rank, &plan);
    round->met_the_end |= plan.whole < plan.items;
    if (draw->has_one_view && round->writes)
        round->offset = byte_offset_of(draw, rank, end);
    if (round->form->pointer == INDIVIDUAL_POINTER)
        draw->positions[rank] = end;
    if (round->form->pointer == SHARED_POINTER)
        draw->shared_position = end;
    long style = random_style(draw, rank);
    if (rank == draw->self)
        return begin_access(draw, plan, style);
    free(plan.data);
    return NULL;
}

/* Independent calls on the shared pointer take turns, so that their order is known. */
static struct access *begin_round(struct draw *draw, struct round *round)
{
    bool takes_turns = round->form->pointer == SHARED_POINTER && !round->form->is_collective;
    struct access *own = NULL;
    round->is_even = one_in(2);
    round->offset = random_offset(draw);
    round->bytes = 1 + below(draw->span / draw->ranks);
    for (int turn = 0; turn < draw->ranks; turn++) {
        struct access *access =
            begin_for_rank(draw, takes_turns ? draw->ranks - 1 - turn : turn, round);
        own = access ? access : own;
        if (takes_turns)
            CALL(MPI_Barrier(draw->comm));
    }
    return own;
}

static void restore_positions(struct draw *draw)
{
    if (draw->views[draw->self].size)
        CALL(MPI_File_seek(draw->file, draw->positions[draw->self], MPI_SEEK_SET));
    CALL(MPI_Barrier(draw->comm));
    if (can_seek_shared(draw))
        CALL(MPI_File_seek_shared(draw->file, draw->shared_position, MPI_SEEK_SET));
}

static void aim_shared_pointer(struct draw *draw)
{
    if (can_seek_shared(draw) && (one_in(3) || !is_in_window(draw, 0, draw->shared_position))) {
        seek_shared(draw, position_at(draw, 0, random_offset(draw)));
        CALL(MPI_Barrier(draw->comm));
    }
}

void transfer(struct draw *draw)
{
    struct access *pending[MOST_PENDING];
    struct round round = {.form = random_form(draw)};
    round.writes = can_write(draw) && !(one_in(2) && can_read(draw));
    if (!round.form || !(round.writes || can_read(draw)))
        return;
    if (round.form->pointer == SHARED_POINTER)
        aim_shared_pointer(draw);
    long rounds = round.form->timing == NONBLOCKING && SOMETIMES(several, 2) ? MOST_PENDING : 1;
    int begun = 0;
    while (begun < rounds && (!round.met_the_end || ALLOWED(short_positions)))
        pending[begun++] = begin_round(draw, &round);
    while (begun > 0)
        end_access(draw, pending[--begun]);
    if (round.met_the_end && !ALLOWED(short_positions) && !is_sequential(draw))
        restore_positions(draw);
}

/* In a race each rank writes the same number of items, and its own noise. */
static void fill_for_rank(const struct plan *plan, long key, int rank)
{
    fill_with_noise(plan->data, (size_t)bytes_of(plan), (uint64_t)(key + rank));
}

static void write_in_race(const struct draw *draw, struct plan plan, long key)
{
    spell_plan(draw, 0, &plan);
    plan.data = allocate((size_t)bytes_of(&plan));
    fill_for_rank(&plan, key, draw->self);
    end_access(draw, begin_access(draw, plan, random_style(draw, 0)));
}

/* The model takes the data of the rank, among `candidates`, that the file has at the plan's place.
 */
static int adopt_winner(struct draw *draw, const struct plan *plan, long key, unsigned candidates)
{
    long first = first_byte(draw, plan->position), bytes = bytes_of(plan);
    for (int rank = 0; rank < draw->ranks; rank++) {
        fill_for_rank(plan, key, rank);
        if (candidates >> rank & 1 &&
            file_has(&draw->contents, draw->views, first, bytes, plan->data)) {
            model_write(&draw->contents, draw->views, first, bytes, plan->data);
            return rank;
        }
    }
    wrong("the %ld items at %ld are not those of one rank", plan->items, plan->position);
}

void race_on_shared_pointer(struct draw *draw)
{
    if (!draw->has_one_view || !can_write(draw) || !ALLOWED(shared) || !ALLOWED(independent))
        return;
    aim_shared_pointer(draw);
    long key = below(1L << 40), position = draw->shared_position;
    long room = room_at(&draw->contents, draw->views, first_byte(draw, position),
                        any_size(draw->span), true);
    struct plan plan =
        make_plan(draw, 0, independent_form(SHARED_POINTER), true, position, room / draw->ranks);
    SPELL(draw, "all %d ranks at once:", draw->ranks);
    write_in_race(draw, plan, key);
    settle(draw);
    for (unsigned left = (1U << draw->ranks) - 1; left; plan.position = position_after(draw, &plan))
        left &= ~(1U << adopt_winner(draw, &plan, key, left));
    draw->shared_position = plan.position;
    free(plan.data);
}

static void read_in_race(const struct draw *draw, struct plan plan, long key)
{
    plan.writes = false;
    plan.data = allocate((size_t)bytes_of(&plan));
    fill_for_rank(&plan, key, 0);
    struct access *access = begin_access(draw, plan, BY_WAIT);
    require_success(end_call(&access->call), access->call.name);
    check_count(access);
    for (int rank = 1; memcmp(access->memory, access->wanted, access->length) != 0; rank++) {
        if (rank == draw->ranks)
            wrong("%s in atomic mode got a mix of the ranks' writes", access->call.name);
        fill_for_rank(&plan, key, rank);
        lay_out(draw, access, access->wanted);
    }
    free_access(access);
}

void race_in_atomic_mode(struct draw *draw)
{
    if (!draw->is_atomic || !draw->has_one_view || !can_write(draw) || is_sequential(draw) ||
        !ALLOWED(individual) || !ALLOWED(independent))
        return;
    long key = below(1L << 40), position = position_at(draw, 0, random_offset(draw));
    struct plan plan =
        make_plan(draw, 0, independent_form(EXPLICIT_OFFSET), true, position, draw->span);
    SPELL(draw, "all %d ranks at once, and each then reads it:", draw->ranks);
    write_in_race(draw, plan, key);
    if (can_read(draw))
        read_in_race(draw, plan, key);
    settle(draw);
    adopt_winner(draw, &plan, key, ~0U);
    free(plan.data);
}
