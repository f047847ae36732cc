/* SPDX-License-Identifier: BSD-3-Clause */
/* Operations that are pending when an intercommunicator is freed complete normally, also if it was
 * made from a younger communicator than any whose context id it can reuse.
 *
 * Argument: "reuse" sends on new communicators while the receive is pending. */
#include "reproducers/harness.h"

enum {
    WORD = 111,
    YOUNG_WORD = 222
};

/* One of the two has the intercommunicator's context id, if that was given up too soon. */
static void send_on_new_communicators(const volatile int *pending_word)
{
    MPI_Comm young[2];
    for (int i = 0; i < 2; i++) {
        MPI_Request send;
        int word = 0;
        MUST(MPI_Comm_dup(MPI_COMM_SELF, &young[i]));
        MUST(MPI_Isend(&(int){YOUNG_WORD}, 1, MPI_INT, 0, 0, young[i], &send));
        for (int found = 0; !found && !*pending_word;)
            MPI_Iprobe(0, 0, young[i], &found, MPI_STATUS_IGNORE);
        expect(!*pending_word, "a receive on a freed intercommunicator took a newer one's message");
        if (*pending_word)
            MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE); /* the rest would hang */
        MUST(MPI_Recv(&word, 1, MPI_INT, 0, 0, young[i], MPI_STATUS_IGNORE));
        MUST(MPI_Wait(&send, MPI_STATUS_IGNORE));
    }
    for (int i = 0; i < 2; i++)
        MPI_Comm_free(&young[i]);
}

REPRODUCER(freed_intercomm)
{
    MPI_Comm gaps[2], alone, inter;
    MPI_Request request;
    int word = world_rank == 0 ? 0 : WORD;
    if (world_size != 2)
        give_up("freed_intercomm needs 2 ranks");
    for (int i = 0; i < 2; i++)
        MPI_Comm_dup(MPI_COMM_SELF, &gaps[i]);
    MPI_Comm_dup(MPI_COMM_SELF, &alone);
    for (int i = 0; i < 2; i++)
        MPI_Comm_free(&gaps[i]);
    MUST(MPI_Intercomm_create(alone, 0, MPI_COMM_WORLD, !world_rank, 0, &inter));

    reach_defect();
    if (world_rank == 0) {
        MPI_Irecv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 0, inter, &request);
        MPI_Comm_free(&inter);
        if (has_argument("reuse"))
            send_on_new_communicators(&word);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 1) {
        MPI_Issend(&word, 1, MPI_INT, 0, 0, inter, &request);
        MPI_Comm_free(&inter);
    }
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    EXPECT_EQUAL(word, WORD);
    MPI_Comm_free(&alone);
}
