/* SPDX-License-Identifier: BSD-3-Clause */
/* Ranks that take their locks in rank order cannot deadlock, and MPI_Win_lock_all is among them.
 * Rank 0 moves money between all ranks' accounts under exclusive locks, while the others audit. */
#include "reproducers/osc/lib/windows.h"

enum {
    ROUNDS = 100
};

static void move_money(const struct exposed *accounts, long amount)
{
    const long taken = -amount * (world_size - 1);
    for (int rank = 0; rank < world_size; rank++)
        MUST(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, accounts->win));
    for (int rank = 0; rank < world_size; rank++)
        MUST(MPI_Put(rank == 0 ? &taken : &amount, 1, MPI_LONG, rank, accounts->start[rank], 1,
                     MPI_LONG, accounts->win));
    MUST(MPI_Win_flush_all(accounts->win));
    for (int rank = 0; rank < world_size; rank++)
        MUST(MPI_Win_unlock(rank, accounts->win));
}

/* It ends the epoch. */
static void audit(const struct exposed *accounts, long *balances)
{
    long total = 0;
    for (int rank = 0; rank < world_size; rank++)
        MUST(MPI_Get(&balances[rank], 1, MPI_LONG, rank, accounts->start[rank], 1, MPI_LONG,
                     accounts->win));
    MUST(MPI_Win_unlock_all(accounts->win));
    for (int rank = 0; rank < world_size; rank++)
        total += balances[rank];
    EXPECT_EQUAL(total, 0);
}

/* In the first round the auditors lock first and read late. Later rounds race. Arguments: flavors.
 */
REPRODUCER(lock_all_order)
{
    need_ranks(2);
    long *balances = scratch((size_t)world_size, sizeof *balances);
    for (int flavor = 0; (flavor = next_flavor(flavor));) {
        struct exposed accounts = expose(MPI_COMM_WORLD, flavor, sizeof(long), MPI_INFO_NULL);
        for (long round = 1; round <= ROUNDS; round++) {
            if (world_rank > 0)
                MUST(MPI_Win_lock_all(0, accounts.win));
            if (round == 1) {
                MUST(MPI_Barrier(MPI_COMM_WORLD));
                usleep(world_rank > 0 ? 200000 : 0);
            }
            if (world_rank > 0)
                audit(&accounts, balances);
            else
                move_money(&accounts, round);
        }
        withdraw(&accounts);
    }
}
