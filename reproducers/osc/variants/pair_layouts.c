/* SPDX-License-Identifier: BSD-3-Clause */
/* Accumulates of MPI_DOUBLE_INT in the layouts and lengths at which a component changes its ways.
 * The model's forms keep each pair's padding, so they lack pairs that touch. */
#include "reproducers/osc/lib/windows.h"

enum {
    SIZE = sizeof(double) + sizeof(int),
    EXTENT = 2 * sizeof(double),
    LONGEST = 20000,
    BYTES = 2 * EXTENT * LONGEST,
    GAP = 0x55
};

struct layout {
    const char *name;
    int stride;
    bool is_derived;
};

static const struct layout layouts[] = {{"plain", EXTENT, false},
                                        {"wrapped", EXTENT, true},
                                        {"strided", 2 * EXTENT, true},
                                        {"touching", SIZE, true}};

enum {
    LAYOUTS = sizeof layouts / sizeof *layouts
};

enum content {
    SENT,
    OLD,
    GREATER
};

struct attempt {
    const struct layout *origin, *target;
    int length;
    MPI_Op op;
    bool fetches;
};

static char origin[BYTES], result[BYTES], expected[BYTES];

/* The origin's pair is the greater at every third place. */
static void fill(char *memory, const struct layout *layout, int length, enum content content)
{
    memset(memory, GAP, (size_t)length * 2 * EXTENT);
    for (int i = 0; i < length; i++) {
        bool is_sent = content == SENT || (content == GREATER && i % 3 == 0);
        double value = is_sent ? (i % 3 == 0 ? i + 1 : i - 1) : i;
        int place = is_sent ? i : -i;
        memcpy(memory + (ptrdiff_t)i * layout->stride, &value, sizeof value);
        memcpy(memory + (ptrdiff_t)i * layout->stride + sizeof value, &place, sizeof place);
    }
}

static void judge(const char *what, const char *memory, const struct attempt *attempt,
                  const struct layout *layout, enum content content)
{
    fill(expected, layout, attempt->length, content);
    expect(memcmp(memory, expected, (size_t)attempt->length * 2 * EXTENT) == 0,
           "%s of %d pairs from %s to %s, %s", what, attempt->length, attempt->origin->name,
           attempt->target->name, attempt->op == MPI_MAXLOC ? "MAXLOC" : "REPLACE");
}

static int describe(const struct layout *layout, int length, MPI_Datatype *type)
{
    *type = MPI_DOUBLE_INT;
    if (!layout->is_derived)
        return length;
    MPI_Type_create_hvector(length, 1, layout->stride, MPI_DOUBLE_INT, type);
    MPI_Type_commit(type);
    return 1;
}

static void issue(const struct exposed *exposed, const struct attempt *attempt, int rank)
{
    MPI_Datatype from, to;
    int sent = describe(attempt->origin, attempt->length, &from);
    int kept = describe(attempt->target, attempt->length, &to);
    MPI_Aint at = exposed->start[rank];
    fill(origin, attempt->origin, attempt->length, SENT);
    fill(result, attempt->origin, attempt->length, SENT);
    MUST(MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, exposed->win));
    if (attempt->fetches)
        MUST(MPI_Get_accumulate(origin, sent, from, result, sent, from, rank, at, kept, to,
                                attempt->op, exposed->win));
    else
        MUST(MPI_Accumulate(origin, sent, from, rank, at, kept, to, attempt->op, exposed->win));
    MUST(MPI_Win_unlock(rank, exposed->win));
    if (attempt->fetches)
        judge("result", result, attempt, attempt->origin, OLD);
    if (attempt->origin->is_derived)
        MPI_Type_free(&from);
    if (attempt->target->is_derived)
        MPI_Type_free(&to);
}

/* Rank 0 updates rank 1, and then rank 1 itself. */
static void try(const struct exposed *exposed, const struct attempt *attempt)
{
    for (int sender = 0; sender < 2; sender++) {
        fill(exposed->memory, attempt->target, attempt->length, OLD);
        settle(exposed->win);
        if (world_rank == sender)
            issue(exposed, attempt, 1);
        settle(exposed->win);
        if (world_rank == 1)
            judge("target", exposed->memory, attempt, attempt->target,
                  attempt->op == MPI_MAXLOC ? GREATER : SENT);
    }
}

/* Arguments: the greatest length, and flavors. */
REPRODUCER(pair_layouts)
{
    static const int lengths[] = {1, 2, 341, 342, 700, LONGEST};
    need_ranks(2);
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        struct exposed exposed = expose(MPI_COMM_WORLD, flavor, BYTES, MPI_INFO_NULL);
        reach_defect();
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
            for (int n = 0; n < 4 * LAYOUTS * LAYOUTS && lengths[i] <= number_argument(0, 0); n++)
                try(&exposed,
                    &(struct attempt){&layouts[n / 4 % LAYOUTS], &layouts[n / 4 / LAYOUTS],
                                      lengths[i], n % 2 ? MPI_MAXLOC : MPI_REPLACE, n / 2 % 2});
        withdraw(&exposed);
    }
}
