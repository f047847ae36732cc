/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Win_detach undoes MPI_Win_attach: the slot is free again, the addresses may become part of a
 * larger region, and every other region stays reachable.
 *
 * Argument: how many regions osc/ucx's table holds. With "any-order", regions also go above the
 * highest one, which 4.1's table cannot take for another reason. */
#include "reproducers/osc/lib/windows.h"

enum {
    PLACES = 256,
    SMALL = 256
};

static MPI_Win win;
static char *memory;
static MPI_Aint remote;

static char *place(int index)
{
    return memory + 2 * PAGE * index;
}

static void check_reachable(int index)
{
    static long stamp;
    stamp++;
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    if (world_rank == 0)
        put_long(win, stamp, 1, remote + 2 * PAGE * index);
    settle(win);
    if (world_rank == 1)
        EXPECT_EQUAL(*(long *)place(index), stamp);
}

static void come_and_go(int first, int last)
{
    int step = first < last ? 1 : -1;
    for (int index = first; index != last + step; index += step) {
        MUST(MPI_Win_attach(win, place(index), SMALL));
        if (index == last)
            check_reachable(index);
        MUST(MPI_Win_detach(win, place(index)));
    }
}

static void cover_detached_region(void)
{
    come_and_go(1, 1);
    MUST(MPI_Win_attach(win, place(0), 8 * PAGE));
    check_reachable(3);
    MUST(MPI_Win_detach(win, place(0)));
}

static void fill_and_drain(int free_slots)
{
    for (int index = free_slots; index > 0; index--)
        MUST(MPI_Win_attach(win, place(index), SMALL));
    check_reachable(1);
    check_reachable(free_slots);
    for (int index = free_slots; index > 0; index--)
        MUST(MPI_Win_detach(win, place(index)));
}

REPRODUCER(ucx_attach_refcount)
{
    const int capacity = (int)number_argument(0, 32), top = PLACES / 2;
    need_ranks(2);
    win = dynamic_window();
    memory = fresh_pages(2L * PLACES);
    remote = address_on(1, memory);

    MUST(MPI_Win_attach(win, place(top), SMALL));
    reach_defect();
    come_and_go(top - 1, 1);
    cover_detached_region();
    MUST(MPI_Win_attach(win, place(0), SMALL));
    come_and_go(1, top - 1);
    check_reachable(0);
    MUST(MPI_Win_detach(win, place(0)));

    fill_and_drain(capacity - 1);
    if (has_argument("any-order"))
        come_and_go(top + 1, PLACES - 1);
    fill_and_drain(capacity - 1);
    check_reachable(top);
    MUST(MPI_Win_detach(win, place(top)));
    come_and_go(1, top);
    MUST(MPI_Win_free(&win));
}
