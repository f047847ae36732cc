/* SPDX-License-Identifier: BSD-3-Clause */
/* Rank 0 has "on-network later=FEATURE" change the network, and its messages still reach rank 1.
 *
 * Arguments: with "posted" it first starts the sends, which must return whatever the network does;
 * with "patient" it then stays in MPI for some seconds. */
#include "reproducers/pml/lib/pattern.h"

#include <fcntl.h>

enum {
    MESSAGES = 8,
    LENGTH = 1 << 17,
    PATIENT_SECONDS = 2
};

static int buffers[MESSAGES][LENGTH];

static void change_network(void)
{
    const char *work = getenv("ON_NETWORK_WORK");
    if (!work || chdir(work) != 0 || close(creat("ready", S_IRUSR)) != 0)
        give_up("changing_network needs on-network");
    while (access("changed", F_OK) != 0)
        usleep(20000);
}

static void send_all(void)
{
    MPI_Request sends[MESSAGES];
    if (!has_argument("posted"))
        change_network();
    for (int number = 0; number < MESSAGES; number++) {
        fill_pattern(buffers[number], LENGTH, number);
        MUST(MPI_Isend(buffers[number], LENGTH, MPI_INT, 1, 0, MPI_COMM_WORLD, &sends[number]));
    }
    int done;
    for (double end = MPI_Wtime() + PATIENT_SECONDS; has_argument("patient") && MPI_Wtime() < end;)
        MPI_Testall(MESSAGES, sends, &done, MPI_STATUSES_IGNORE);
    if (has_argument("posted"))
        change_network();
    MUST(MPI_Waitall(MESSAGES, sends, MPI_STATUSES_IGNORE));
}

REPRODUCER(changing_network)
{
    need_ranks(2);
    if (world_rank == 0)
        send_all();
    for (int number = 0; world_rank == 1 && number < MESSAGES; number++) {
        MUST(MPI_Recv(buffers[0], LENGTH, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        expect_pattern(buffers[0], LENGTH, number, "a message");
    }
}
