/* SPDX-License-Identifier: BSD-3-Clause */
/* A one-sided call gives the same bytes whether its origin and result buffers are in host memory
 * or in device memory. The window is host memory, and the target is the next rank or the
 * caller itself.
 *
 *   device_one_sided FLAVOR... next|self... GROUP|CALL... */
#include "reproducers/osc/lib/windows.h"
#include "reproducers/stacks/device_memory.h"

enum {
    WORDS = 600
};

/* In one allocation, so that one comparison covers them. */
struct buffers {
    uint64_t origin[2 * WORDS], result[2 * WORDS], compared;
};

static MPI_Datatype column;
static MPI_Win win;
static MPI_Aint at;
static int target;

#define WORD MPI_UINT64_T

/* Group, name, call. */
#define CALLS(X)                                                                                  \
    X(moves, put, MPI_Put(my->origin, WORDS, WORD, target, at, WORDS, WORD, win))                 \
    X(moves, put_word, MPI_Put(my->origin, 1, WORD, target, at, 1, WORD, win))                    \
    X(moves, put_column, MPI_Put(my->origin, 1, column, target, at, WORDS, WORD, win))            \
    X(moves, get, MPI_Get(my->result, WORDS, WORD, target, at, WORDS, WORD, win))                 \
    X(moves, get_column, MPI_Get(my->result, 1, column, target, at, 1, column, win))              \
    X(updates, sum_word, MPI_Accumulate(my->origin, 1, WORD, target, at, 1, WORD, MPI_SUM, win))  \
    X(updates, or_word, MPI_Accumulate(my->origin, 1, WORD, target, at, 1, WORD, MPI_BOR, win))   \
    X(updates, sum,                                                                               \
      MPI_Accumulate(my->origin, WORDS, WORD, target, at, WORDS, WORD, MPI_SUM, win))             \
    X(others, sum_column,                                                                         \
      MPI_Accumulate(my->origin, 1, column, target, at, 1, column, MPI_SUM, win))                 \
    X(updates, replace,                                                                           \
      MPI_Accumulate(my->origin, WORDS, WORD, target, at, 1, column, MPI_REPLACE, win))           \
    X(others, maxloc,                                                                             \
      MPI_Accumulate(my->origin, 9, MPI_LONG_INT, target, at, 9, MPI_LONG_INT, MPI_MAXLOC, win))  \
    X(updates, fetch_max,                                                                         \
      MPI_Fetch_and_op(my->origin, my->result, WORD, target, at, MPI_MAX, win))                   \
    X(updates, fetch_only,                                                                        \
      MPI_Fetch_and_op(my->origin, my->result, WORD, target, at, MPI_NO_OP, win))                 \
    X(others, fetch_column,                                                                       \
      MPI_Get_accumulate(my->origin, WORDS, WORD, my->result, 1, column, target, at, WORDS, WORD, \
                         MPI_SUM, win))                                                           \
    X(others, swap,                                                                               \
      MPI_Compare_and_swap(my->origin, &my->compared, my->result, WORD, target, at, win))

#define AS_FUNCTION(group, name, call)         \
    static int call_##name(struct buffers *my) \
    {                                          \
        return call;                           \
    }
CALLS(AS_FUNCTION)

#define AS_ROW(group, name, call) {#group, #name, call_##name},
static const struct call {
    const char *group, *name;
    int (*make)(struct buffers *my);
} calls[] = {CALLS(AS_ROW)};

struct outcome {
    struct buffers buffers;
    uint64_t window[2 * WORDS];
};

static void perform(const struct call *call, const struct exposed *exposed, struct buffers *buffers,
                    struct outcome *outcome)
{
    struct buffers *contents = contents_of(buffers);
    uint64_t *memory = exposed->memory;
    *contents = (struct buffers){.compared = 5};
    for (unsigned i = 0; i < 2 * WORDS; i++) {
        memory[i] = 5 + i;
        contents->origin[i] = 1000 * (uint64_t)(world_rank + 1) + i;
    }
    settle(win);
    MUST(MPI_Win_lock(MPI_LOCK_SHARED, target, 0, win));
    must_succeed(call->make(buffers), call->name);
    MUST(MPI_Win_unlock(target, win));
    settle(win);
    outcome->buffers = *contents;
    memcpy(outcome->window, memory, sizeof outcome->window);
}

static void compare(const struct call *call, const struct exposed *exposed)
{
    static struct buffers on_host;
    static struct outcome wanted, got;
    for (int self = !has_argument("next"); self <= has_argument("self"); self++) {
        target = self ? world_rank : (world_rank + 1) % world_size;
        at = exposed->start[target];
        if (world_rank == 0)
            printf("%s on rank %d\n", call->name, target);
        reach_defect();
        perform(call, exposed, &on_host, &wanted);
        perform(call, exposed, device_memory(sizeof on_host), &got);
        expect(memcmp(&got, &wanted, sizeof got) == 0,
               "%s on rank %d differs with device memory, in a window of flavor %d", call->name,
               target, exposed->flavor);
    }
}

REPRODUCER(device_one_sided)
{
    int compared = 0;
    MPI_Type_vector(WORDS, 1, 2, WORD, &column);
    MPI_Type_commit(&column);
    for (int flavor = next_flavor(0); flavor; flavor = next_flavor(flavor)) {
        struct exposed exposed =
            expose(MPI_COMM_WORLD, flavor, sizeof(uint64_t) * 2 * WORDS, MPI_INFO_NULL);
        win = exposed.win;
        for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
            if (has_argument(calls[i].group) || has_argument(calls[i].name)) {
                compare(&calls[i], &exposed);
                compared++;
            }
        withdraw(&exposed);
    }
    if (!compared || !(has_argument("next") || has_argument("self")))
        give_up("name a target, and a call or a group of them");
}
