/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/coll/draws/draw.h"

#include <stddef.h>
#include <stdint.h>

enum {
    SEEDS = 1000
};

#define FIELD(name)                        \
    {                                      \
#name, offsetof(struct draw, name) \
    }
#define COMMUNITY_FIELD(name)                        \
    {                                                \
#name, offsetof(struct draw, community.name) \
    }

static const struct field {
    const char *name;
    size_t offset;
} fields[] = {COMMUNITY_FIELD(shape),
              COMMUNITY_FIELD(size),
              COMMUNITY_FIELD(order),
              COMMUNITY_FIELD(wiring),
              FIELD(kind),
              FIELD(form),
              FIELD(root),
              FIELD(operation),
              FIELD(grain),
              FIELD(grains),
              FIELD(uneven),
              FIELD(odd_sends),
              FIELD(odd_receives),
              FIELD(layouts),
              FIELD(in_place),
              FIELD(junk),
              FIELD(frees)};

const char *kind_name(int kind)
{
    static const char *const names[KIND_COUNT] = {"barrier",
                                                  "bcast",
                                                  "gather",
                                                  "gatherv",
                                                  "scatter",
                                                  "scatterv",
                                                  "allgather",
                                                  "allgatherv",
                                                  "alltoall",
                                                  "alltoallv",
                                                  "alltoallw",
                                                  "reduce",
                                                  "allreduce",
                                                  "reduce_scatter",
                                                  "reduce_scatter_block",
                                                  "scan",
                                                  "exscan",
                                                  "neighbor_allgather",
                                                  "neighbor_allgatherv",
                                                  "neighbor_alltoall",
                                                  "neighbor_alltoallv",
                                                  "neighbor_alltoallw"};
    return names[kind];
}

static uint64_t stir(uint64_t state, unsigned input)
{
    state = (state + input + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ state >> 29;
}

int pick(int limit, unsigned a, unsigned b, unsigned c)
{
    return (int)((stir(stir(stir(stir(0, a), b), c), 0) >> 32) % (unsigned)limit);
}

struct dice {
    unsigned seed, number, throws;
};

static int roll(struct dice *dice, int limit)
{
    return pick(limit, dice->seed, dice->number, dice->throws++);
}

/* 0 once in `odds`, and otherwise a seed. */
static int seed_or_zero(struct dice *dice, int odds)
{
    return roll(dice, odds) ? 1 + roll(dice, SEEDS) : 0;
}

static struct community random_community(unsigned seed, unsigned number)
{
    static const int shapes[] = {INTRA, INTRA, INTRA, INTRA, INTER,
                                 INTER, INTER, GRID,  GRAPH, DIST_GRAPH};
    struct dice dice = {seed, number / DRAWS_FOR_EACH_COMMUNICATOR, 1000};
    struct community community;
    community.shape = shapes[roll(&dice, sizeof shapes / sizeof *shapes)];
    community.size = roll(&dice, 2) ? world_size : 1 + roll(&dice, world_size);
    community.order = seed_or_zero(&dice, 4);
    community.wiring = roll(&dice, SEEDS);
    if (community.shape == INTER && community.size == 1)
        community.shape = INTRA;
    return community;
}

static int random_kind(struct dice *dice, int shape)
{
    if (shape >= GRID && roll(dice, 4))
        return NEIGHBOR_ALLGATHER + roll(dice, KIND_COUNT - NEIGHBOR_ALLGATHER);
    return roll(dice, shape == INTER ? SCAN : NEIGHBOR_ALLGATHER);
}

/* Mostly small, with enough large ones to pass eager limits and stock's segment sizes. */
static int random_grains(struct dice *dice)
{
    int class = roll(dice, 1000);
    if (class < 100)
        return 0;
    return 1 + roll(dice, class < 800 ? 4 : class < 970 ? 400 : class < 998 ? 12000 : 80000);
}

static int random_ranks(struct dice *dice, int size)
{
    int everyone = (int)((1U << (size < 31 ? size : 31)) - 1), class = roll(dice, 4);
    return class == 0 ? 0 : class == 1 ? everyone : roll(dice, everyone) + 1;
}

struct draw random_draw(unsigned seed, unsigned number)
{
    static const int grains[] = {1, 2, 4, 6};
    struct dice dice = {seed, number, 0};
    struct draw draw = {.community = random_community(seed, number)};
    draw.kind = random_kind(&dice, draw.community.shape);
    draw.form = roll(&dice, 2) ? BLOCKING : NONBLOCKING + roll(&dice, 2);
    draw.root = roll(&dice, draw.community.size);
    draw.operation = roll(&dice, 3);
    draw.grain = grains[roll(&dice, 4)];
    draw.grains = random_grains(&dice);
    draw.uneven = seed_or_zero(&dice, 5);
    draw.odd_sends = random_ranks(&dice, draw.community.size);
    draw.odd_receives = random_ranks(&dice, draw.community.size);
    draw.layouts = roll(&dice, SEEDS);
    draw.in_place = roll(&dice, 3) == 0;
    draw.junk = seed_or_zero(&dice, 2);
    draw.frees = roll(&dice, 4) | (roll(&dice, 16) ? 0 : FREES_COMM);
    return draw;
}

void format_draw(const struct draw *draw, char *text, size_t size)
{
    size_t used = 0;
    for (size_t i = 0; i < sizeof fields / sizeof *fields && used < size; i++)
        used += (size_t)snprintf(text + used, size - used, "%s%s=%d", i ? " " : "", fields[i].name,
                                 *(const int *)((const char *)draw + fields[i].offset));
}

static void set_field(struct draw *draw, const char *word)
{
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        size_t length = strlen(fields[i].name);
        if (strncmp(word, fields[i].name, length) != 0 || word[length] != '=')
            continue;
        char *end;
        long value = strtol(word + length + 1, &end, 10);
        if (*end || value < 0 || value > INT32_MAX)
            break;
        *(int *)((char *)draw + fields[i].offset) = (int)value;
        return;
    }
    give_up("\"%s\" does not set a field of a draw to a natural number", word);
}

struct draw with_arguments(struct draw draw, int first)
{
    for (int i = first; argument(i)[0]; i++)
        set_field(&draw, argument(i));
    return draw;
}

bool is_valid(const struct draw *draw)
{
    int shape = draw->community.shape, size = draw->community.size;
    int kinds = shape == INTER ? SCAN : shape == INTRA ? NEIGHBOR_ALLGATHER : KIND_COUNT;
    return shape <= DIST_GRAPH && size >= 1 + (shape == INTER) && size <= world_size &&
           draw->kind < kinds && draw->form < FORM_COUNT && draw->root < size &&
           draw->operation <= USER_COMPOSITION && draw->grain >= 1;
}
