/* SPDX-License-Identifier: BSD-3-Clause */
/* Signals between the two ranks of a job on one host, which do not let MPI make progress. With them
 * a reproducer decides the order of a race. A file that includes this has one channel. */
#ifndef REPRODUCERS_PML_LIB_SIDE_CHANNEL_H
#define REPRODUCERS_PML_LIB_SIDE_CHANNEL_H

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static inline _Noreturn void lack_side_channel(void)
{
    fputs("CANNOT RUN: needs two ranks on one host, and a socket between them\n", stderr);
    _exit(EXIT_FAILURE);
}

/* An abstract name leaves no file behind, but the hosts of on-network share only files. */
static inline struct sockaddr_un side_address(bool own)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *rank = getenv("PMIX_RANK"), *job = getenv("PMIX_NAMESPACE");
    const char *directory = getenv("ON_NETWORK_WORK"), *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    int side = (rank && *rank == '0') == own;
    if (directory)
        snprintf(address.sun_path, sizeof address.sun_path, "%s/side%d", directory, side);
    else if (job && !(here && strcmp(here, "1") == 0))
        snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "reproduce %d %s", side, job);
    else
        lack_side_channel();
    return address;
}

static inline int side_channel(void)
{
    static int channel = -1;
    if (channel >= 0)
        return channel;
    struct sockaddr_un address = side_address(true);
    channel = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (channel < 0 || bind(channel, (struct sockaddr *)&address, sizeof address) != 0)
        lack_side_channel();
    return channel;
}

/* It waits until the other rank has opened its channel. */
static inline void signal_other_rank(void)
{
    struct sockaddr_un address = side_address(false);
    while (sendto(side_channel(), "", 1, 0, (struct sockaddr *)&address, sizeof address) < 0 &&
           (errno == ECONNREFUSED || errno == ENOENT || errno == EINTR))
        usleep(1000);
}

/* Takes a signal, if one has come. */
static inline bool was_signalled(void)
{
    char byte;
    return recv(side_channel(), &byte, 1, MSG_DONTWAIT) == 1;
}

static inline void meet_outside_mpi(void)
{
    signal_other_rank();
    while (!was_signalled())
        usleep(1000);
}

#endif
