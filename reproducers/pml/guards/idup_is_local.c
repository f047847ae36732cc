/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Comm_idup and a test of its request return whatever the peer does. A fix that made
 * communicators synchronise would break that. Here the ranks take strict turns inside MPI, by
 * way of a lock on a file, so any wait for the peer hangs. */
#include "reproducers/harness.h"

#include <fcntl.h>
#include <sys/file.h>

static int open_shared_file(void)
{
    char path[] = "/dev/shm/reproduce-XXXXXX";
    int file = world_rank == 0 ? mkstemp(path) : -1;
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (world_rank != 0)
        file = open(path, O_RDWR);
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0)
        unlink(path);
    if (file < 0)
        give_up("cannot open %s", path);
    return file;
}

REPRODUCER(idup_is_local)
{
    MPI_Comm inter = split_intercomm(1), copy;
    MPI_Request request = MPI_REQUEST_NULL;
    int turn = open_shared_file();
    for (int done = 0; !done; usleep(500)) {
        flock(turn, LOCK_EX);
        if (request == MPI_REQUEST_NULL)
            MUST(MPI_Comm_idup(inter, &copy, &request));
        else
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        flock(turn, LOCK_UN);
    }
    close(turn);
    MUST(MPI_Barrier(copy));
    MPI_Comm_free(&copy);
    MPI_Comm_free(&inter);
}
