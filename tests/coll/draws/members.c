/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/coll/draws/members.h"

enum {
    MOST_DIMENSIONS = 3
};

struct group own_group(const struct members *members, int member)
{
    if (member < members->cut)
        return (struct group){0, members->cut};
    return (struct group){members->cut, members->community.size - members->cut};
}

struct group peer_group(const struct members *members, int member)
{
    return own_group(members, member < members->cut ? members->cut : 0);
}

static void shuffle_world(int order, int *world_ranks)
{
    for (int i = 0; i < world_size; i++) {
        int other = order ? pick(i + 1, (unsigned)order, (unsigned)i, 0) : i;
        world_ranks[i] = i;
        int displaced = world_ranks[other];
        world_ranks[other] = i;
        world_ranks[i] = displaced;
    }
}

static void append(struct neighbors *neighbors, int member)
{
    neighbors->members[neighbors->count++] = member;
}

static void wire_dimension(struct members *members, int length, int stride, bool periodic)
{
    for (int member = 0; member < members->community.size; member++)
        for (int step = -1; step <= 1; step += 2) {
            int from = member / stride % length, to = (from + step + length) % length;
            int neighbor = periodic || to == from + step ? member + (to - from) * stride : NOBODY;
            append(&members->sources[member], neighbor);
            append(&members->destinations[member], neighbor);
        }
}

static void make_grid(struct members *members, MPI_Comm base)
{
    unsigned wiring = (unsigned)members->community.wiring;
    int dimensions = 1 + (int)wiring % MOST_DIMENSIONS, rest = members->community.size;
    int lengths[MOST_DIMENSIONS], periodic[MOST_DIMENSIONS];
    for (int i = 0; i < dimensions; i++) {
        lengths[i] = i == dimensions - 1 ? rest : 1 + pick(rest, wiring, (unsigned)i, 0);
        while (rest % lengths[i])
            lengths[i]--;
        rest /= lengths[i];
        periodic[i] = pick(3, wiring, (unsigned)i, 1) > 0;
        wire_dimension(members, lengths[i], rest, periodic[i]);
    }
    MUST(MPI_Cart_create(base, dimensions, lengths, periodic, 0, &members->comm));
}

/* Up to two edges from each member to each, itself included. */
static void wire_edges(struct members *members, bool symmetric)
{
    int size = members->community.size;
    for (int from = 0; from < size; from++)
        for (int to = 0; to < size; to++) {
            bool swap = symmetric && to < from;
            int edges = pick(5, (unsigned)members->community.wiring, (unsigned)(swap ? to : from),
                             (unsigned)(swap ? from : to)) -
                        2;
            for (; edges > 0; edges--) {
                append(&members->destinations[from], to);
                append(&members->sources[to], from);
            }
        }
}

static void make_graph(struct members *members, MPI_Comm base)
{
    int ends[MOST_RANKS], edges[MOST_RANKS * MOST_BLOCKS] = {0}, count = 0;
    wire_edges(members, true);
    for (int member = 0; member < members->community.size; member++) {
        for (int i = 0; i < members->sources[member].count; i++)
            edges[count++] = members->sources[member].members[i];
        ends[member] = count;
    }
    MUST(MPI_Graph_create(base, members->community.size, ends, edges, 0, &members->comm));
}

static void make_dist_graph(struct members *members, MPI_Comm base)
{
    static const int weights[MOST_BLOCKS];
    wire_edges(members, false);
    const struct neighbors *in = &members->sources[members->self];
    const struct neighbors *out = &members->destinations[members->self];
    MUST(MPI_Dist_graph_create_adjacent(base, in->count, in->members, weights, out->count,
                                        out->members, weights, MPI_INFO_NULL, 0, &members->comm));
}

void join(struct members *members, struct community community, MPI_Comm world)
{
    int world_ranks[MOST_RANKS] = {0};
    *members = (struct members){.community = community, .self = NOBODY, .comm = MPI_COMM_NULL};
    shuffle_world(community.order, world_ranks);
    for (int member = 0; member < community.size; member++)
        if (world_ranks[member] == world_rank)
            members->self = member;
    if (community.shape == INTER && community.size > 1)
        members->cut = 1 + community.wiring % (community.size - 1);

    MPI_Comm base;
    int color = members->self == NOBODY ? MPI_UNDEFINED : members->self < members->cut;
    MUST(MPI_Comm_split(world, color, members->self, &base));
    if (members->self == NOBODY || community.shape == INTRA) {
        members->comm = base;
        return;
    }
    if (community.shape == INTER)
        MUST(MPI_Intercomm_create(base, 0, world,
                                  world_ranks[peer_group(members, members->self).first], 1,
                                  &members->comm));
    else if (community.shape == GRID)
        make_grid(members, base);
    else if (community.shape == GRAPH)
        make_graph(members, base);
    else
        make_dist_graph(members, base);
    MPI_Comm_free(&base);
}
