/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/coll/draws/reference.h"

enum {
    PERSONAL =
        ALLTOALLS | KIND(SCATTER) | KIND(SCATTERV) | KINDS(NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLW),
    ONE_SOURCE = FROM_ROOT | REDUCTIONS,
    REDUCE_SCATTERS = KIND(REDUCE_SCATTER) | KIND(REDUCE_SCATTER_BLOCK)
};

/* One block of one member's send side. */
struct message {
    int sender, block;
};

static int value_of(struct message message, int index, int round)
{
    unsigned value = (unsigned)(index + 1) * 40503U + (unsigned)message.sender * 0x1234567U +
                     (unsigned)message.block * 0x89abcdU + (unsigned)round * 0x55aa55U;
    return (int)((value ^ value >> 13) & 0x3ffffff) | 1;
}

/* A value's halves a and b stand for the map x -> ax + b, modulo 2^13. */
int combine(int operation, int left, int right)
{
    const int bits = 13, mask = (1 << bits) - 1;
    if (operation != USER_COMPOSITION)
        return (int)((unsigned)left + (unsigned)right);
    int factor = (left & mask) * (right & mask) & mask;
    int term = ((left >> bits & mask) * (right & mask) + (right >> bits & mask)) & mask;
    return term << bits | factor;
}

static bool is_in_place(const struct trial *trial)
{
    const struct draw *draw = &trial->draw;
    return draw->in_place && draw->community.shape != INTER &&
           !is(draw, KIND(BARRIER) | KIND(BCAST) | NEIGHBORS);
}

static int uneven_grains(const struct draw *draw, int a, int b)
{
    if (!draw->uneven)
        return draw->grains;
    unsigned seed = (unsigned)draw->uneven;
    bool idle = pick(8, seed, (unsigned)a, 1000) == 0 || pick(8, seed, (unsigned)b, 1000) == 0;
    if (idle || pick(4, seed + 1, (unsigned)a, (unsigned)b) == 0)
        return 0;
    return 1 + pick(draw->grains + 1, seed, (unsigned)a, (unsigned)b) - (draw->grains == 0);
}

static int length_of(const struct trial *trial, struct message message)
{
    const struct draw *draw = &trial->draw;
    int a = message.sender, b = message.block;
    if (is(draw, VECTOR_SENDS | VECTOR_RECEIVES)) {
        bool swap = is(draw, ALLTOALLS) && is_in_place(trial) && b < a;
        return draw->grain * uneven_grains(draw, swap ? b : a, swap ? a : b);
    }
    /* The two directions of an intercommunicator are independent. */
    bool second_way = trial->members->cut && a >= trial->members->cut &&
                      is(draw, KIND(ALLGATHER) | KIND(ALLTOALL));
    return draw->grain * (second_way ? uneven_grains(draw, 0, 0) : draw->grains);
}

/* The sender's block that travels on the edge that is the receiver's number `slot`. */
static int block_on_edge(const struct members *members, int receiver, int slot)
{
    if (members->community.shape == GRID)
        return slot ^ 1;
    const struct neighbors *sources = &members->sources[receiver];
    int sender = sources->members[slot], earlier = 0, block = 0;
    for (int i = 0; i < slot; i++)
        earlier += sources->members[i] == sender;
    while (members->destinations[sender].members[block] != receiver || earlier-- > 0)
        block++;
    return block;
}

/* The message that belongs in a block of this rank's receive side. */
static struct message source_of(const struct trial *trial, int block)
{
    const struct draw *draw = &trial->draw;
    const struct members *members = trial->members;
    if (is(draw, NEIGHBORS)) {
        const struct neighbors *sources = &members->sources[trial->self];
        int sender = block < sources->count ? sources->members[block] : NOBODY;
        bool personal = sender != NOBODY && is(draw, PERSONAL);
        return (struct message){sender, personal ? block_on_edge(members, trial->self, block) : 0};
    }
    int rank = trial->self - own_group(members, trial->self).first;
    int sender = is(draw, FROM_ROOT) ? draw->root : peer_group(members, trial->self).first + block;
    return (struct message){sender, is(draw, PERSONAL) ? rank : 0};
}

/* A multiple of both groups' sizes, as the block form needs. */
static int operand_elements(const struct trial *trial)
{
    int elements = trial->draw.grains, own = own_group(trial->members, trial->self).size;
    if (!is(&trial->draw, REDUCE_SCATTERS))
        return elements;
    return elements * own *
           (trial->members->cut ? peer_group(trial->members, trial->self).size : 1);
}

static int start_of_share(const struct trial *trial, int rank)
{
    const struct draw *draw = &trial->draw;
    struct group group = own_group(trial->members, trial->self);
    int even = operand_elements(trial) / group.size;
    if (!is(draw, REDUCE_SCATTERS))
        return 0;
    if (draw->kind == REDUCE_SCATTER_BLOCK || !draw->uneven || rank == 0 || rank == group.size)
        return rank * even;
    /* Each border moves back by up to a share, so some shares are empty. */
    int back = pick(3, (unsigned)draw->uneven, (unsigned)group.first, (unsigned)rank);
    return rank * even - back * even / 2;
}

int share_of(const struct trial *trial, int rank)
{
    if (!is(&trial->draw, REDUCE_SCATTERS))
        return trial->draw.grains;
    return start_of_share(trial, rank + 1) - start_of_share(trial, rank);
}

static unsigned layout_seed(const struct trial *trial, int odd_ranks, unsigned side)
{
    if (!(odd_ranks >> trial->self % 31 & 1))
        return 0;
    /* With a third of the seeds all odd ranks are alike, as in most programs. */
    unsigned own = trial->draw.layouts % 3 ? (unsigned)trial->self : 0;
    return 1 + (unsigned)pick(1 << 30, (unsigned)trial->draw.layouts, own, side);
}

static void prepare_reduction(struct trial *trial)
{
    const struct draw *draw = &trial->draw;
    bool built_in = draw->operation == BUILT_IN_SUM;
    struct description description = {.fixed_grain = true, .blocks = 1};
    description.seed = built_in ? 0 : layout_seed(trial, draw->odd_sends, 0);
    description.grain = built_in ? 1 : draw->grain;
    description.lengths[0] = operand_elements(trial) * description.grain;
    /* Some elements of an empty type. */
    if (!built_in && draw->grains == 0 && draw->layouts % 2)
        description.grain = 0;
    make_buffer(&trial->receive, &description);
    make_twin_buffer(&trial->send, &trial->receive);
}

static struct description describe(const struct trial *trial, bool sending)
{
    const struct draw *draw = &trial->draw;
    const struct members *members = trial->members;
    struct description description = {.grain = draw->grain, .blocks = 1};
    description.seed = layout_seed(trial, sending ? draw->odd_sends : draw->odd_receives, sending);
    if (is(draw, sending ? VECTOR_SENDS : VECTOR_RECEIVES))
        description.arity = is(draw, TYPED) ? MANY_TYPES : MANY_COUNTS;
    if (sending ? is(draw, PERSONAL) : !is(draw, ONE_SOURCE))
        description.blocks = !is(draw, NEIGHBORS) ? peer_group(members, trial->self).size
                             : sending            ? members->destinations[trial->self].count
                                                  : members->sources[trial->self].count;
    /* The bindings want a real count even on a side with no edges; see docs/collectives.md. */
    if (description.blocks == 0 && description.arity == ONE_COUNT)
        description.blocks = 1;
    for (int block = 0; block < description.blocks; block++)
        description.lengths[block] = length_of(trial, sending ? (struct message){trial->self, block}
                                                              : source_of(trial, block));
    return description;
}

void prepare(struct trial *trial)
{
    const struct draw *draw = &trial->draw;
    struct group peers = peer_group(trial->members, trial->self);
    bool root = trial->self == draw->root;
    bool leaf = draw->root >= peers.first && draw->root < peers.first + peers.size &&
                !(root && draw->kind == BCAST);
    bool rooted = is(draw, TO_ROOT | FROM_ROOT), moves_data = draw->kind != BARRIER;
    trial->sends = rooted ? (is(draw, TO_ROOT) ? leaf : root) : moves_data;
    trial->receives = rooted ? (is(draw, TO_ROOT) ? root : leaf) : moves_data;
    trial->in_place = is_in_place(trial) && trial->sends && trial->receives;
    if (trial->in_place)
        *(is(draw, FROM_ROOT) ? &trial->receives : &trial->sends) = false;

    if (is(draw, REDUCTIONS)) {
        prepare_reduction(trial);
        return;
    }
    struct description sent = describe(trial, true), received = describe(trial, false);
    make_buffer(&trial->send, &sent);
    make_buffer(&trial->receive, &received);
}

static void write_block(const struct buffer *buffer, int *image, int block, struct message message,
                        int round)
{
    for (int i = 0; i < buffer->description.lengths[block]; i++)
        image[place_of(buffer, block, i)] = value_of(message, i, round);
}

static int own_rank(const struct trial *trial)
{
    return trial->self - own_group(trial->members, trial->self).first;
}

static int result_length(const struct trial *trial)
{
    if (trial->draw.kind == EXSCAN && trial->self == 0)
        return 0;
    return share_of(trial, own_rank(trial)) * trial->receive.description.grain;
}

static void expect_reduction(struct trial *trial, int round)
{
    const struct draw *draw = &trial->draw;
    struct group senders = peer_group(trial->members, trial->self);
    if (is(draw, KIND(SCAN) | KIND(EXSCAN)))
        senders.size = trial->self + (draw->kind == SCAN);
    int first = start_of_share(trial, own_rank(trial)) * trial->receive.description.grain;
    for (int i = 0, length = result_length(trial); i < length; i++) {
        int result = value_of((struct message){senders.first, 0}, first + i, round);
        for (int sender = senders.first + 1; sender < senders.first + senders.size; sender++)
            result = combine(draw->operation, result,
                             value_of((struct message){sender, 0}, first + i, round));
        trial->receive.expected[place_of(&trial->receive, 0, i)] = result;
    }
}

void fill(struct trial *trial, int round)
{
    const struct draw *draw = &trial->draw;
    struct buffer *send = &trial->send, *receive = &trial->receive;
    clear_buffer(send);
    clear_buffer(receive);
    for (int block = 0; block < send->description.blocks; block++) {
        struct message message = {trial->self, block};
        int own_place = is(draw, ALLTOALLS | REDUCTIONS) ? block : trial->self;
        if (trial->sends)
            write_block(send, send->memory, block, message, round);
        else if (trial->in_place)
            write_block(receive, receive->memory, own_place, message, round);
    }
    memcpy(send->expected, send->memory, send->size * sizeof(int));
    if (trial->receives && is(draw, REDUCTIONS)) {
        expect_reduction(trial, round);
        return;
    }
    for (int block = 0; trial->receives && block < receive->description.blocks; block++) {
        struct message message = source_of(trial, block);
        if (message.sender != NOBODY)
            write_block(receive, receive->expected, block, message, round);
    }
}

static void compare(const char *name, const struct buffer *buffer)
{
    if (memcmp(buffer->memory, buffer->expected, buffer->size * sizeof(int)) == 0)
        return;
    size_t place = 0;
    while (buffer->memory[place] == buffer->expected[place])
        place++;
    expect(false, "int %zu of the %s memory is %d, not %d", place, name, buffer->memory[place],
           buffer->expected[place]);
    abort();
}

void verify(struct trial *trial)
{
    struct buffer *receive = &trial->receive;
    /* MPI leaves open what becomes of the rest of an operand that was given in place, and of the
     * first rank's buffer in an exclusive scan. */
    bool open_ended = trial->in_place || (trial->draw.kind == EXSCAN && trial->self == 0);
    if (open_ended && is(&trial->draw, REDUCTIONS))
        for (int i = result_length(trial); i < receive->description.lengths[0]; i++)
            receive->expected[place_of(receive, 0, i)] = receive->memory[place_of(receive, 0, i)];
    compare("receive", receive);
    compare("send", &trial->send);
}
