/* SPDX-License-Identifier: BSD-3-Clause */
#include "reproducers/pml/lib/error_handlers.h"

#include "reproducers/pml/lib/receive_forms.h"

static int right_calls, wrong_calls;

static void on_its_own(MPI_Comm *comm, int *error, ...)
{
    (void)comm, (void)error;
    right_calls++;
}

static void on_another(MPI_Comm *comm, int *error, ...)
{
    (void)comm, (void)error;
    wrong_calls++;
}

static void handle_with(MPI_Comm comm, MPI_Comm_errhandler_function *function)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(function, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
}

static void fail_to_receive(enum receive_form form, MPI_Comm *comm, bool frees)
{
    int room[2];
    struct receive receive = {form, room, 2, MPI_INT, 0, .comm = *comm};
    right_calls = wrong_calls = 0;
    begin_receive(&receive);
    if (frees)
        MPI_Comm_free(comm);
    EXPECT_EQUAL(end_receive(&receive), MPI_ERR_TRUNCATE);
    expect(right_calls == 1 && wrong_calls == 0,
           "%s called its communicator's handler %d times, and others %d times", form_name(form),
           right_calls, wrong_calls);
}

void expect_own_handler(bool frees)
{
    int words[8] = {0};
    MPI_Comm used[FORM_COUNT];
    need_ranks(2);
    handle_with(MPI_COMM_WORLD, on_another);
    handle_with(MPI_COMM_SELF, on_another);
    for (enum receive_form form = 0; form < (frees ? BY_RECV : FORM_COUNT); form++) {
        MPI_Comm comm;
        MUST(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
        handle_with(comm, on_its_own);
        MPI_Barrier(MPI_COMM_WORLD);
        reach_defect();
        if (world_rank == 0)
            MPI_Send(words, 8, MPI_INT, 1, 0, comm);
        if (world_rank == 1)
            fail_to_receive(form, &comm, frees);
        if (frees && comm != MPI_COMM_NULL)
            MPI_Comm_free(&comm);
        used[form] = comm;
    }
    /* Only now, or a request that names an earlier communicator could be right by its address. */
    for (enum receive_form form = 0; !frees && form < FORM_COUNT; form++)
        MPI_Comm_free(&used[form]);
}
