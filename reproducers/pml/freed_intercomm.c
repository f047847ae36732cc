/* Operations that are pending when an intercommunicator is freed complete normally, also if it was
 * made from a younger communicator than any whose context id it can reuse. */
#include "reproducers/harness.h"

enum {
    WORD = 111
};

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
        MPI_Irecv(&word, 1, MPI_INT, 0, 0, inter, &request);
        MPI_Comm_free(&inter);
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
