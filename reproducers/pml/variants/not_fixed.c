/* Valid programs that hang, with the plugins as without. With the argument "workaround" each does
 * what docs/point-to-point.md advises instead. */
#include "reproducers/harness.h"

/* MPI_Comm_create_group's own traffic never matches a receive of the program's. */
REPRODUCER(create_group_wildcard)
{
    MPI_Comm parent = MPI_COMM_WORLD, made;
    MPI_Group everyone;
    MPI_Request request = MPI_REQUEST_NULL;
    int word = world_rank == 0 ? 0 : 42;
    need_ranks(2);
    if (has_argument("workaround"))
        MPI_Comm_dup(MPI_COMM_WORLD, &parent);
    MPI_Comm_group(parent, &everyone);
    if (world_rank == 0)
        MPI_Irecv(&word, 1, MPI_INT, 1, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    reach_defect();
    MUST(MPI_Comm_create_group(parent, everyone, 1, &made));
    if (world_rank == 1)
        MPI_Send(&word, 1, MPI_INT, 0, 2, MPI_COMM_WORLD);
    MUST(MPI_Wait(&request, MPI_STATUS_IGNORE));
    EXPECT_EQUAL(word, 42);
}

/* Calls of MPI_Comm_idup on one communicator match in the order in which they were made. */
REPRODUCER(overlapping_idup)
{
    reach_defect();
    for (int round = 0; round < 20; round++) {
        MPI_Comm copies[2];
        MPI_Request requests[2];
        MPI_Comm_idup(MPI_COMM_WORLD, &copies[0], &requests[0]);
        for (int done, i = 0; world_rank == round % world_size && i < 10; i++) {
            MPI_Request_get_status(requests[0], &done, MPI_STATUS_IGNORE);
            usleep(1000);
        }
        if (has_argument("workaround"))
            MUST(MPI_Wait(&requests[0], MPI_STATUS_IGNORE));
        MPI_Comm_idup(MPI_COMM_WORLD, &copies[1], &requests[1]);
        MUST(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE));
        for (int i = 0; i < 2; i++) {
            int sum = i;
            MUST(MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, copies[i]));
            EXPECT_EQUAL(sum, i * world_size);
            MPI_Comm_free(&copies[i]);
        }
    }
}

/* A port accepts any number of connections, one after another. */
REPRODUCER(reconnect_on_one_port)
{
    char port[MPI_MAX_PORT_NAME] = "";
    if (world_size != 2)
        give_up("reconnect_on_one_port needs 2 ranks");
    reach_defect();
    for (int round = 0; round < 10; round++) {
        MPI_Comm inter;
        if (world_rank == 0 && (round == 0 || has_argument("workaround")))
            MUST(MPI_Open_port(MPI_INFO_NULL, port));
        MPI_Bcast(port, sizeof port, MPI_CHAR, 0, MPI_COMM_WORLD);
        MUST((world_rank == 0 ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0,
                                                                    MPI_COMM_SELF, &inter));
        MUST(MPI_Barrier(inter));
        MUST(MPI_Comm_disconnect(&inter));
    }
}
