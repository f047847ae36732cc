/* SPDX-License-Identifier: BSD-3-Clause */
/* Operations that are pending when their communicator is freed complete normally. So a receive on
 * a freed communicator never takes a message of a newer one.
 *
 * Rank 0 posts on the old one, and shares a young one with rank 1. Rank 2 sends on the old one
 * only after rank 1's message has been received. */
#include "reproducers/pml/lib/receive_forms.h"

enum {
    OLD_WORD = 111,
    YOUNG_WORD = 222
};

enum fate {
    WAITED_FOR,
    REQUEST_FREED,
    STARTED_AFTERWARDS
};

static void await_word(const volatile int *word)
{
    for (int found; !*word;)
        MPI_Iprobe(2, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static void receive_on_both(MPI_Comm old, MPI_Comm pair, enum receive_form form, enum fate fate)
{
    int from_old = 0, from_young = 0;
    MPI_Comm young;
    struct receive receive = {form, &from_old, 1, MPI_INT, MPI_ANY_SOURCE, .comm = old};
    if (fate == STARTED_AFTERWARDS)
        MPI_Recv_init(&from_old, 1, MPI_INT, MPI_ANY_SOURCE, 0, old, &receive.request);
    else
        begin_receive(&receive);
    if (fate == REQUEST_FREED)
        MPI_Request_free(&receive.request);
    MPI_Comm_free(&old);
    MUST(MPI_Comm_dup(pair, &young));
    if (fate == STARTED_AFTERWARDS)
        MUST(MPI_Start(&receive.request));

    for (int found = 0; !found && !*(volatile int *)&from_old;)
        MPI_Iprobe(1, 0, young, &found, MPI_STATUS_IGNORE);
    expect(!from_old, "%s on a freed communicator took a newer one's message", form_name(form));
    MPI_Send(NULL, 0, MPI_INT, 2, 0, MPI_COMM_WORLD);
    MUST(MPI_Recv(&from_young, 1, MPI_INT, MPI_ANY_SOURCE, 0, young, MPI_STATUS_IGNORE));
    if (fate == REQUEST_FREED)
        await_word(&from_old);
    else
        EXPECT_EQUAL(end_receive(&receive), MPI_SUCCESS);
    EXPECT_EQUAL(from_old, OLD_WORD);
    EXPECT_EQUAL(from_young, YOUNG_WORD);
    MPI_Comm_free(&young);
}

static void run_trial(MPI_Comm pair, enum receive_form form, enum fate fate)
{
    MPI_Comm old, young;
    MUST(MPI_Comm_dup(MPI_COMM_WORLD, &old));
    if (world_rank == 0) {
        receive_on_both(old, pair, form, fate);
        return;
    }
    if (world_rank == 2) {
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(&(int){OLD_WORD}, 1, MPI_INT, 0, 0, old);
    }
    MPI_Comm_free(&old);
    if (world_rank == 1) {
        MPI_Comm_dup(pair, &young);
        MPI_Send(&(int){YOUNG_WORD}, 1, MPI_INT, 0, 0, young);
        MPI_Comm_free(&young);
    }
}

/* What a request held must be let go again. Fortran handles are the lowest that are free. */
static void expect_no_leak(MPI_Comm pair)
{
    int found;
    for (int i = 0; i < 10000; i++)
        MPI_Iprobe(2, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    MPI_Comm fresh[2];
    for (int i = 0; i < 2; i++) {
        MUST(MPI_Comm_dup(MPI_COMM_WORLD, &fresh[i]));
        EXPECT_EQUAL(MPI_Comm_c2f(fresh[i]), MPI_Comm_c2f(pair) + 1 + i);
    }
    for (int i = 0; i < 2; i++)
        MPI_Comm_free(&fresh[i]);
}

REPRODUCER(freed_comm_pending)
{
    MPI_Comm pair;
    need_ranks(3);
    MPI_Comm_split(MPI_COMM_WORLD, world_rank < 2, 0, &pair);
    reach_defect();
    run_trial(pair, BY_IRECV, WAITED_FOR);
    run_trial(pair, BY_IRECV, REQUEST_FREED);
    run_trial(pair, BY_START, WAITED_FOR);
    run_trial(pair, BY_START, REQUEST_FREED);
    run_trial(pair, BY_START, STARTED_AFTERWARDS);
    expect_no_leak(pair);
    MPI_Comm_free(&pair);
}
