/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Reduce_scatter on an intercommunicator gives each rank its share of the other group's sum. */
#include "reproducers/coll/lib/forms.h"

/* The groups divide the vector differently, and free the communicator before they wait. */
static void scatter_sums(enum form form, int total)
{
    MPI_Comm inter = split_intercomm(2);
    int rank, size, peers;
    MPI_Comm_rank(inter, &rank);
    MPI_Comm_size(inter, &size);
    MPI_Comm_remote_size(inter, &peers);
    int *counts = ints_from(1, size), first = rank * (rank + 1) / 2;
    counts[size - 1] = total - size * (size - 1) / 2;
    int *share = scratch((size_t)counts[rank], sizeof *share);
    MPI_Request request;
    reach_defect();
    int status = BEGIN(form, &request, Reduce_scatter, reduce_scatter, ints_from(0, total), share,
                       counts, MPI_INT, MPI_SUM, inter);
    MPI_Comm_free(&inter);
    MUST(finish_call(form, status, &request));
    for (int i = 0; i < counts[rank]; i++)
        EXPECT_EQUAL(share[i], peers * (first + i));
}

REPRODUCER(inter_reduce_scatter)
{
    for (enum form form = BLOCKING; form < FORM_COUNT; form++) {
        scatter_sums(form, 100);
        scatter_sums(form, 100003);
    }
}
