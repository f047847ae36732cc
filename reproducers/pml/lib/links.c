/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/pml/lib/links.h"

#include "reproducers/pml/lib/pattern.h"

enum {
    SHORT_MESSAGES = 12,
    LONG_MESSAGES = 2,
    BUSY_SECONDS = 2,
    LONG_LENGTH = 1 << 19
};

static void write_port(const char *path, const char *port)
{
    /* A link appears with its whole content at once. */
    if (symlink(port, path) != 0)
        give_up("cannot create %s", path);
}

static void read_port(const char *path, char *port)
{
    while (readlink(path, port, MPI_MAX_PORT_NAME - 1) < 0)
        usleep(20000);
}

static MPI_Comm meet_other_job(bool accepting, const char *path)
{
    char port[MPI_MAX_PORT_NAME] = "";
    MPI_Comm other;
    if (world_rank == 0 && accepting) {
        MUST(MPI_Open_port(MPI_INFO_NULL, port));
        write_port(path, port);
    } else if (world_rank == 0) {
        read_port(path, port);
    }
    MUST((accepting ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                                                          &other));
    return other;
}

static MPI_Comm find_partners(void)
{
    const char *role = getenv("PAIR_ROLE"), *path = getenv("PAIR_PORT_FILE");
    MPI_Comm other;
    MPI_Comm_get_parent(&other);
    if (other != MPI_COMM_NULL)
        return other;
    if (role && !path)
        give_up("PAIR_ROLE needs PAIR_PORT_FILE");
    if (role)
        return meet_other_job(strcmp(role, "accept") == 0, path);
    if (!has_argument("spawn"))
        return MPI_COMM_WORLD;
    MUST(MPI_Comm_spawn(command_line[0], command_line + 1, world_size, MPI_INFO_NULL, 0,
                        MPI_COMM_WORLD, &other, MPI_ERRCODES_IGNORE));
    return other;
}

static void exchange(MPI_Comm comm, int number, int length)
{
    static int out[LONG_LENGTH], in[LONG_LENGTH];
    int peers = peer_count(comm);
    MPI_Request *sends = scratch((size_t)peers, sizeof *sends);
    fill_pattern(out, length, 100 * world_rank + number);
    for (int peer = 0; peer < peers; peer++)
        MUST(MPI_Isend(out, length, MPI_INT, peer, number, comm, &sends[peer]));
    for (int peer = 0; peer < peers; peer++) {
        MUST(MPI_Recv(in, length, MPI_INT, peer, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE));
        expect_pattern(in, length, 100 * peer + number, "a message");
    }
    MUST(MPI_Waitall(peers, sends, MPI_STATUSES_IGNORE));
}

static void send_one_way(void)
{
    for (int number = 0; number < SHORT_MESSAGES; number++) {
        int word = world_rank == 0 ? number : -1;
        for (int peer = 1; world_rank == 0 && peer < world_size; peer++)
            MUST(MPI_Send(&word, 1, MPI_INT, peer, 0, MPI_COMM_WORLD));
        if (world_rank != 0)
            MUST(MPI_Recv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        EXPECT_EQUAL(word, number);
    }
}

static void use_window(void)
{
    static int exposed[LONG_LENGTH], data[LONG_LENGTH];
    int opposite = world_size - 1 - world_rank;
    MPI_Win window;
    MUST(MPI_Win_create(exposed, sizeof exposed, sizeof *exposed, MPI_INFO_NULL, MPI_COMM_WORLD,
                        &window));
    MUST(MPI_Win_fence(0, window));
    fill_pattern(data, LONG_LENGTH, world_rank);
    MUST(MPI_Put(data, LONG_LENGTH, MPI_INT, opposite, 0, LONG_LENGTH, MPI_INT, window));
    MUST(MPI_Win_fence(0, window));
    expect_pattern(exposed, LONG_LENGTH, opposite, "a put");
    memset(data, 0, sizeof data);
    MUST(MPI_Get(data, LONG_LENGTH, MPI_INT, opposite, 0, LONG_LENGTH, MPI_INT, window));
    MUST(MPI_Win_fence(0, window));
    expect_pattern(data, LONG_LENGTH, world_rank, "a get");
    MUST(MPI_Win_free(&window));
}

void use_every_link(void)
{
    if (has_argument("return"))
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (has_argument("busy") && world_rank != 0)
        sleep(BUSY_SECONDS);
    reach_defect();
    if (has_argument("one-way") || has_argument("answer"))
        send_one_way();
    if (has_argument("one-way"))
        return;
    MPI_Comm comm = find_partners();
    if (has_argument("window"))
        use_window();
    for (int number = 0; number < SHORT_MESSAGES + LONG_MESSAGES; number++)
        exchange(comm, number, number < SHORT_MESSAGES ? 4 : LONG_LENGTH);
    if (comm != MPI_COMM_WORLD)
        MUST(MPI_Comm_disconnect(&comm));
}
