/* SPDX-License-Identifier: BSD-3-Clause */
/* Calls that stock gets wrong and survives, each once. Rank 1 prints what became of them. With the
 * argument "sound", each is changed just enough that stock gets it right. */
#include "reproducers/pml/lib/pattern.h"

enum {
    LONG = 100000,
    SHORT = 4
};

static int out[LONG], in[LONG];
static bool sound;

static void tell(const char *name, int outcome)
{
    if (world_rank == 1)
        printf("OUTCOME %s=%d\n", name, outcome);
}

/* The second start comes while the first message waits, so that it gets a new request. */
static void restart_a_send(void)
{
    int length = sound ? SHORT : LONG, size = 3 * ((int)sizeof out + MPI_BSEND_OVERHEAD);
    void *space = scratch((size_t)size, 1);
    MPI_Request send;
    MPI_Buffer_attach(space, size);
    MPI_Bsend_init(out, length, MPI_INT, 1, 0, MPI_COMM_WORLD, &send);
    for (int round = 0, starts = 2; round < 2; round++, starts--) {
        fill_pattern(out, length, round);
        for (int i = 0; world_rank == 0 && i < starts; i++) {
            MUST(MPI_Start(&send));
            MUST(MPI_Wait(&send, MPI_STATUS_IGNORE));
        }
        MPI_Barrier(MPI_COMM_WORLD);
        for (int i = 0; world_rank == 1 && i < starts; i++)
            MUST(MPI_Recv(in, length, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        MPI_Buffer_detach(&space, &size);
        MPI_Buffer_attach(space, size);
    }
    tell("stale_data", in[length - 1] != out[length - 1]);
    MPI_Request_free(&send);
    MPI_Buffer_detach(&space, &size);
}

static void truncate_a_message(void)
{
    int length = sound ? SHORT : LONG;
    fill_pattern(out, LONG, 1);
    memset(in, 0, sizeof in);
    if (world_rank == 0)
        MUST(MPI_Send(out, length, MPI_INT, 1, 0, MPI_COMM_WORLD));
    else
        MPI_Recv(in, length / 2, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    tell("overwritten", in[length / 2] != 0);
    /* A long message that fits exactly is no finding. */
    MUST(MPI_Sendrecv(out, LONG, MPI_INT, !world_rank, 0, in, LONG, MPI_INT, !world_rank, 0,
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE));
}

static void allow_overtaking(void)
{
    MPI_Comm comm;
    MPI_Info info;
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_assert_allow_overtaking", sound || world_rank == 0 ? "false" : "true");
    MPI_Comm_set_info(comm, info);
    MPI_Info_free(&info);
    MPI_Comm_free(&comm);
}

/* Nobody asks for the error, so no handler is read. */
static void abandon_a_failed_receive(void)
{
    MPI_Comm comm;
    MPI_Request receive = MPI_REQUEST_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    if (world_rank == 0)
        MUST(MPI_Send(out, sound ? 1 : 2, MPI_INT, 1, 0, comm));
    else
        MUST(MPI_Irecv(in, 1, MPI_INT, 0, 0, comm, &receive));
    for (int done = world_rank == 0; !done;)
        MPI_Request_get_status(receive, &done, MPI_STATUS_IGNORE);
    MPI_Comm_free(&comm);
    if (world_rank == 1)
        MPI_Request_free(&receive);
}

/* The request is never freed, so it does not meet its ruined communicator. */
static void free_an_intercomm(void)
{
    MPI_Comm gaps[2], alone, inter;
    MPI_Request receive;
    for (int i = 0; i < 2; i++)
        MPI_Comm_dup(MPI_COMM_SELF, &gaps[i]);
    MPI_Comm_dup(MPI_COMM_SELF, &alone);
    for (int i = 0; i < 2; i++)
        MPI_Comm_free(&gaps[i]);
    MUST(MPI_Intercomm_create(alone, 0, MPI_COMM_WORLD, !world_rank, 0, &inter));
    if (world_rank == 1 && !sound)
        MPI_Recv_init(in, 1, MPI_INT, 0, 0, inter, &receive);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&alone);
}

REPRODUCER(on_ob1)
{
    sound = has_argument("sound");
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    restart_a_send();
    truncate_a_message();
    allow_overtaking();
    free_an_intercomm();
    abandon_a_failed_receive();
}

static int misplaced_errors;

static void count_misplaced(MPI_Comm *comm, int *error, ...)
{
    (void)comm, (void)error;
    misplaced_errors++;
}

/* On stock, the request of MPI_Imrecv names MPI_COMM_WORLD. */
static void fail_in_imrecv(MPI_Comm comm)
{
    MPI_Errhandler handler;
    MPI_Message message;
    MPI_Request receive;
    MPI_Comm_create_errhandler(count_misplaced, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    if (world_rank == 0) {
        MUST(MPI_Send(out, sound ? 1 : 2, MPI_INT, 1, 0, comm));
        return;
    }
    MUST(MPI_Mprobe(0, 0, comm, &message, MPI_STATUS_IGNORE));
    MUST(MPI_Imrecv(in, 1, MPI_INT, &message, &receive));
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    tell("misplaced_error", misplaced_errors);
}

/* Fortran handles show whether the next communicator takes the freed one's place. */
static void free_under_a_receive(MPI_Comm comm)
{
    MPI_Request receive = MPI_REQUEST_NULL;
    MPI_Fint place = MPI_Comm_c2f(comm);
    if (world_rank == 0)
        MUST(MPI_Send(out, 1, MPI_INT, 1, 0, comm));
    else
        MUST(MPI_Irecv(in, 1, MPI_INT, 0, 0, comm, &receive));
    if (sound)
        MUST(MPI_Wait(&receive, MPI_STATUS_IGNORE));
    MPI_Comm_free(&comm);
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    tell("id_reused_early", !sound && MPI_Comm_c2f(comm) == place);
    MUST(MPI_Wait(&receive, MPI_STATUS_IGNORE));
    MPI_Comm_free(&comm);
}

REPRODUCER(on_ucx)
{
    MPI_Comm comm;
    sound = has_argument("sound");
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    fail_in_imrecv(comm);
    free_under_a_receive(comm);
}
