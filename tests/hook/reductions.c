/* SPDX-License-Identifier: BSD-3-Clause */
/* Compares every predefined operation, on every type that MPI allows for it, with plain C.
 *
 * The arguments say where: `local` and `three-buffers` at each length and alignment, `collectives`
 * and `accumulates` between two ranks. Each pair that differs prints a line MISMATCH. */
#include "common/host/op_tables.h"
#include "tests/hook/predefined.h"

enum {
    LONGEST = 270, /* two of the longest steps over bytes, and a rest */
    LARGEST_ITEM = 32,
    VECTOR = 64,
    ROOM = LONGEST * LARGEST_ITEM + 2 * VECTOR,
    INTEGERS = C_INTEGER | OTHER_INTEGER
};

static const struct operation {
    MPI_Op op;
    const char *name;
    int groups;
} operations[] = {
    {MPI_MIN, "MPI_MIN", INTEGERS | FLOATING},
    {MPI_MAX, "MPI_MAX", INTEGERS | FLOATING},
    {MPI_SUM, "MPI_SUM", INTEGERS | FLOATING | COMPLEX},
    {MPI_PROD, "MPI_PROD", INTEGERS | FLOATING | COMPLEX},
    {MPI_LAND, "MPI_LAND", C_INTEGER | LOGICAL},
    {MPI_LOR, "MPI_LOR", C_INTEGER | LOGICAL},
    {MPI_LXOR, "MPI_LXOR", C_INTEGER | LOGICAL},
    {MPI_BAND, "MPI_BAND", INTEGERS | BYTE},
    {MPI_BOR, "MPI_BOR", INTEGERS | BYTE},
    {MPI_BXOR, "MPI_BXOR", INTEGERS | BYTE},
    {MPI_MINLOC, "MPI_MINLOC", PAIR},
    {MPI_MAXLOC, "MPI_MAXLOC", PAIR},
};

struct trial {
    const struct predefined *type;
    const struct operation *operation;
    _Alignas(VECTOR) char operands[2][ROOM], wanted[ROOM];
};

static int mismatches;

/* Integers take all their bits, or are 0. Reals are such that no result is rounded. Pairs tie. */
static void invent(const struct predefined *type, char *item, uint64_t seed)
{
    for (const struct field *field = type->fields; field < type->fields + 2; field++) {
        seed = scramble(seed);
        if (field->number == ABSENT)
            break;
        if (type->group == LOGICAL)
            put_integer(field, item, seed % 2);
        else if (type->group & (INTEGERS | BYTE))
            put_integer(field, item, seed % 5 ? scramble(seed) : 0);
        else if (type->group == PAIR)
            put_value(field, item, (int)(seed % 5) - 2);
        else
            put_value(field, item, (long double)((int)(seed % 401) - 200) / 4);
    }
}

static uint64_t combine_integers(MPI_Op op, uint64_t a, uint64_t b)
{
    return op == MPI_SUM    ? a + b
           : op == MPI_PROD ? a * b
           : op == MPI_LAND ? a && b
           : op == MPI_LOR  ? a || b
           : op == MPI_LXOR ? !a != !b
           : op == MPI_BAND ? a & b
           : op == MPI_BOR  ? a | b
                            : a ^ b;
}

static void combine(const struct predefined *type, MPI_Op op, const char *left, const char *right,
                    char *result)
{
    const struct field *first = &type->fields[0], *second = &type->fields[1];
    long double a = value_in(first, left), b = value_in(first, right);
    long double a2 = value_in(second, left), b2 = value_in(second, right);
    if (op == MPI_MIN || op == MPI_MAX || type->group == PAIR) {
        bool left_wins = a == b ? a2 < b2 : (a < b) == (op == MPI_MIN || op == MPI_MINLOC);
        memcpy(result, left_wins ? left : right, type->extent);
    } else if (type->group & (FLOATING | COMPLEX)) {
        put_value(first, result, op == MPI_SUM ? a + b : a * b - a2 * b2);
        put_value(second, result, op == MPI_SUM ? a2 + b2 : a * b2 + a2 * b);
    } else {
        put_integer(first, result,
                    combine_integers(op, integer_in(first, left), integer_in(first, right)));
    }
}

static bool matches(const struct trial *trial, const char *got, int count, const char *where)
{
    size_t extent = trial->type->extent;
    if (memcmp(got, trial->wanted, (size_t)count * extent) == 0)
        return true;
    for (int i = 0; i < count; i++)
        if (!are_equal(trial->type, got + i * extent, trial->wanted + i * extent)) {
            printf("MISMATCH %s %s in %s, item %d of %d\n", trial->operation->name,
                   trial->type->name, where, i, count);
            mismatches++;
            return false;
        }
    return true;
}

/* MPI has no call for these kernels; some collective components use them. */
static void reduce_three_buffers(const char *left, const char *right, char *result, int count,
                                 MPI_Datatype type, MPI_Op op)
{
    size_t slot = (size_t)ompi_op_ddt_map[type->id];
    hotfix_op_three_buffer_functions(op)[slot]((void *)left, (void *)right, result, &count, &type,
                                               hotfix_op_three_buffer_modules(op)[slot]);
}

/* The buffers start at each place in a vector at which C allows the type. */
static void try_locally(const struct trial *trial, bool three_buffers)
{
    static _Alignas(VECTOR) char memory[3][ROOM];
    const struct predefined *type = trial->type;
    size_t alignment = type->fields[0].size < 4 && type->group == PAIR ? 4 : type->fields[0].size;
    bool right_so_far = true;
    for (int count = 1; count <= LONGEST && right_so_far; count++) {
        size_t bytes = (size_t)count * type->extent;
        char *left = memory[0] + count * alignment % VECTOR;
        char *right = memory[1] + count / 3 * alignment % VECTOR;
        char *result = three_buffers ? memory[2] + count / 2 * alignment % VECTOR : right;
        memcpy(left, trial->operands[0], bytes);
        memcpy(right, trial->operands[1], bytes);
        result[bytes] = '!';
        if (three_buffers)
            reduce_three_buffers(left, right, result, count, type->type, trial->operation->op);
        else if (MPI_Reduce_local(left, right, count, type->type, trial->operation->op))
            give_up("%s is refused for %s", trial->operation->name, type->name);
        expect(result[bytes] == '!', "%s wrote past the end", trial->operation->name);
        right_so_far = matches(trial, result, count, three_buffers ? "three buffers" : "local");
    }
}

static void try_collectives(const struct trial *trial)
{
    static _Alignas(VECTOR) char result[ROOM];
    const char *own = trial->operands[world_rank];
    MPI_Datatype type = trial->type->type;
    MPI_Op op = trial->operation->op;
    MPI_Request request;
    MUST(MPI_Allreduce(own, result, LONGEST, type, op, MPI_COMM_WORLD));
    matches(trial, result, LONGEST, "MPI_Allreduce");
    memset(result, 0, sizeof result);
    MUST(MPI_Iscan(own, result, LONGEST, type, op, MPI_COMM_WORLD, &request));
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    if (world_rank == 1)
        matches(trial, result, LONGEST, "MPI_Iscan");
}

/* The first item goes alone, since a network may have an atomic operation for that. */
static void try_accumulates(const struct trial *trial, MPI_Win window, char *memory)
{
    const char *own = trial->operands[world_rank];
    MPI_Datatype type = trial->type->type;
    MPI_Aint extent = (MPI_Aint)trial->type->extent;
    int peer = 1 - world_rank;
    memcpy(memory, own, ROOM);
    MUST(MPI_Win_fence(0, window));
    MUST(MPI_Accumulate(own, 1, type, peer, 0, 1, type, trial->operation->op, window));
    MUST(MPI_Accumulate(own + extent, LONGEST - 1, type, peer, extent, LONGEST - 1, type,
                        trial->operation->op, window));
    MUST(MPI_Win_fence(0, window));
    matches(trial, memory, LONGEST, "MPI_Accumulate");
}

static void prepare(struct trial *trial, uint64_t seed)
{
    size_t extent = trial->type->extent;
    for (size_t at = 0; at < LONGEST * extent; at += extent) {
        invent(trial->type, trial->operands[0] + at, scramble(seed) + 2 * at);
        invent(trial->type, trial->operands[1] + at, scramble(seed) + 2 * at + 1);
        combine(trial->type, trial->operation->op, trial->operands[0] + at, trial->operands[1] + at,
                trial->wanted + at);
    }
}

REPRODUCER(every_reduction)
{
    static struct trial trial;
    static _Alignas(VECTOR) char memory[ROOM];
    MPI_Win window = MPI_WIN_NULL;
    int trials = 0;
    if ((has_argument("collectives") || has_argument("accumulates")) && world_size != 2)
        give_up("collectives and accumulates need 2 ranks");
    if (has_argument("accumulates"))
        MUST(MPI_Win_create(memory, ROOM, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window));
    reach_defect();
    while ((trial.type = next_predefined(trial.type)))
        for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
            if (!(operations[i].groups & trial.type->group))
                continue;
            trial.operation = &operations[i];
            prepare(&trial, (uint64_t)trials++);
            if (has_argument("local") && world_rank == 0)
                try_locally(&trial, false);
            if (has_argument("three-buffers") && world_rank == world_size - 1)
                try_locally(&trial, true);
            if (has_argument("collectives"))
                try_collectives(&trial);
            if (window != MPI_WIN_NULL)
                try_accumulates(&trial, window, memory);
        }
    if (window != MPI_WIN_NULL)
        MUST(MPI_Win_free(&window));
    printf("TRIALS %d\n", trials);
    fflush(stdout);
    EXPECT_EQUAL(mismatches, 0);
}

/* Both ranks compute it, so they would differ if only one had the fix. */
REPRODUCER(same_minimum)
{
    MPI_Offset own = -1, minima[2] = {1};
    MUST(MPI_Reduce_local(&minima[0], &own, 1, MPI_OFFSET, MPI_MIN));
    MUST(MPI_Allgather(&own, 1, MPI_OFFSET, minima, 1, MPI_OFFSET, MPI_COMM_WORLD));
    EXPECT_EQUAL(minima[0], minima[1]);
}
