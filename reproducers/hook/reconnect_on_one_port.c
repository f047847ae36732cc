/* SPDX-License-Identifier: BSD-3-Clause */
/* A port accepts any number of connections, one after another. */
#include "reproducers/harness.h"

static bool connects(int times, bool opens_each_time)
{
    char port[MPI_MAX_PORT_NAME] = "";
    bool has_peer = true;
    for (int round = 0; round < times; round++) {
        MPI_Comm inter;
        int heard = 0, one = 1;
        if (world_rank == 0 && (round == 0 || opens_each_time))
            MUST(MPI_Open_port(MPI_INFO_NULL, port));
        MPI_Bcast(port, sizeof port, MPI_CHAR, 0, MPI_COMM_WORLD);
        MUST((world_rank == 0 ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0,
                                                                    MPI_COMM_SELF, &inter));
        MUST(MPI_Allreduce(&one, &heard, 1, MPI_INT, MPI_SUM, inter));
        MUST(MPI_Comm_disconnect(&inter));
        has_peer &= heard == 1;
    }
    return has_peer;
}

REPRODUCER(reconnect_on_one_port)
{
    if (world_size != 2)
        give_up("reconnect_on_one_port needs 2 ranks");
    if (!connects(4, true))
        give_up("the workaround does not work");
    MUST(MPI_Barrier(MPI_COMM_WORLD));
    reach_defect();
    expect(connects(10, false), "the connection has no peer");
}
