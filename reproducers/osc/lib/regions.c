/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/osc/lib/regions.h"

#include <sys/mman.h>

static MPI_Win win;
static char *memory;
static MPI_Aint remote;

static void check_bytes(MPI_Aint offset, int size)
{
    static char stamp;
    char sent[64], back[64] = "";
    memset(sent, ++stamp, sizeof sent);
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    if (world_rank == 0) {
        MPI_Request request;
        MUST(MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win));
        MUST(MPI_Rput(sent, size, MPI_CHAR, 1, remote + offset, size, MPI_CHAR, win, &request));
        MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
        MUST(MPI_Win_flush(1, win));
        MUST(MPI_Get(back, size, MPI_CHAR, 1, remote + offset, size, MPI_CHAR, win));
        MUST(MPI_Win_unlock(1, win));
    }
    settle(win);
    expect(world_rank > 1 || memcmp(world_rank ? memory + offset : back, sent, (size_t)size) == 0,
           "%d bytes at offset %ld did not arrive", size, (long)offset);
}

static void empty_regions(void)
{
    for (MPI_Aint i = 0; i < 100; i++)
        MUST(MPI_Win_attach(win, memory + 8 * (i / 2), 0));
    MUST(MPI_Win_attach(win, memory, 64));
    check_bytes(0, 64);
    for (MPI_Aint i = 0; i < 100; i++)
        MUST(MPI_Win_detach(win, memory + 8 * (i / 2)));
    check_bytes(0, 64);
    MUST(MPI_Win_detach(win, memory));
    check_bytes(0, 0);
}

static void touching_bytes(void)
{
    for (int i = -3; i < 3; i++)
        MUST(MPI_Win_attach(win, memory + PAGE + i, 1));
    check_bytes(PAGE + 2, 1);
    check_bytes(PAGE - 3, 6);
    for (int i = -3; i < 3; i++)
        MUST(MPI_Win_detach(win, memory + PAGE + i));
}

static void new_pages_at_one_address(void)
{
    for (MPI_Aint size = 4 * PAGE; size > 0; size -= PAGE) {
        MUST(MPI_Win_attach(win, memory, size));
        check_bytes(size - 8, 8);
        check_bytes(0, 8);
        MUST(MPI_Win_detach(win, memory));
        if (mmap(memory, 4 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                 -1, 0) == MAP_FAILED)
            give_up("cannot map pages anew");
    }
}

static void type_across_regions(void)
{
    int sent[2] = {11, 22};
    MPI_Aint addresses[2] = {remote + 4 * PAGE, remote};
    MPI_Datatype apart;
    MPI_Type_create_hindexed_block(2, 1, addresses, MPI_INT, &apart);
    MPI_Type_commit(&apart);
    MUST(MPI_Win_attach(win, memory, sizeof(int)));
    MUST(MPI_Win_attach(win, memory + 4 * PAGE, sizeof(int)));
    MUST(MPI_Win_fence(0, win));
    if (world_rank == 0)
        MUST(MPI_Accumulate(sent, 2, MPI_INT, 1, 0, 1, apart, MPI_SUM, win));
    MUST(MPI_Win_fence(MPI_MODE_NOSUCCEED, win));
    expect(world_rank != 1 || (*(int *)memory == 22 && *(int *)(memory + 4 * PAGE) == 11),
           "an accumulate into two regions did not arrive");
    MUST(MPI_Win_detach(win, memory));
    MUST(MPI_Win_detach(win, memory + 4 * PAGE));
    MPI_Type_free(&apart);
}

static void expect_out_of_range(MPI_Aint offset, bool every_call)
{
    long value = 0, old;
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    if (world_rank == 0) {
        MPI_Aint at = remote + offset;
        MUST(MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win));
        EXPECT_CLASS(MPI_Put(&value, 1, MPI_LONG, 1, at, 1, MPI_LONG, win), MPI_ERR_RMA_RANGE);
        if (every_call) {
            EXPECT_CLASS(MPI_Get(&old, 1, MPI_LONG, 1, at, 1, MPI_LONG, win), MPI_ERR_RMA_RANGE);
            EXPECT_CLASS(MPI_Fetch_and_op(&value, &old, MPI_LONG, 1, at, MPI_SUM, win),
                         MPI_ERR_RMA_RANGE);
        }
        MUST(MPI_Win_unlock(1, win));
    }
    MUST(MPI_Barrier(MPI_COMM_WORLD));
}

static void errors(enum range_check check)
{
    MUST(MPI_Win_attach(win, memory + 64, 64));
    EXPECT_CLASS(MPI_Win_attach(win, memory + 64, 64), MPI_ERR_RMA_ATTACH);
    EXPECT_CLASS(MPI_Win_attach(win, memory, 2 * PAGE), MPI_ERR_RMA_ATTACH);
    EXPECT_CLASS(MPI_Win_attach(win, memory + PAGE, -1), MPI_ERR_SIZE);
    EXPECT_CLASS(MPI_Win_detach(win, memory + 72), MPI_ERR_BASE);
    expect_out_of_range(2 * PAGE, true);
    if (check == BY_BYTE) {
        expect_out_of_range(56, true);
        expect_out_of_range(121, true);
    }
    MUST(MPI_Win_attach(win, memory + 2 * PAGE, 64));
    check_bytes(2 * PAGE, 8);
    MUST(MPI_Win_detach(win, memory + 2 * PAGE));
    expect_out_of_range(2 * PAGE, false);
    check_bytes(120, 8);
    MUST(MPI_Win_detach(win, memory + 64));
    EXPECT_CLASS(MPI_Win_detach(win, memory + 64), MPI_ERR_BASE);
}

void use_unusual_regions(enum range_check check)
{
    need_ranks(2);
    win = dynamic_window();
    memory = fresh_pages(8);
    remote = address_on(1, memory);
    reach_defect();
    empty_regions();
    touching_bytes();
    new_pages_at_one_address();
    type_across_regions();
    errors(check);
    MUST(MPI_Win_free(&win));
}

void use_many_regions(MPI_Aint wanted, MPI_Aint stride, bool until_refused)
{
    MPI_Aint held = 0;
    need_ranks(2);
    win = dynamic_window();
    memory = fresh_pages(wanted * stride / PAGE + 1);
    remote = address_on(1, memory);
    reach_defect();
    int status = MPI_SUCCESS;
    while (held < wanted && !(status = MPI_Win_attach(win, memory + held * stride, 8)))
        held++;
    if (until_refused)
        EXPECT_CLASS(status, MPI_ERR_RMA_ATTACH);
    else
        must_succeed(status, "MPI_Win_attach");
    for (MPI_Aint index = held - 1; index >= 0; index -= held / 16 + 1)
        check_bytes(index * stride, 8);
    for (MPI_Aint index = 0; index < held; index++)
        MUST(MPI_Win_detach(win, memory + index * stride));
    MUST(MPI_Win_attach(win, memory, 8));
    check_bytes(0, 8);
    MUST(MPI_Win_free(&win));
}
