/* SPDX-License-Identifier: BSD-3-Clause */
/* A message that is longer than its buffer is an error of class MPI_ERR_TRUNCATE. btl/self hands a
 * short one over in two segments, and mca_pml_ob1_recv_frag_callback_match takes the second for one
 * byte when it compares the lengths. */
#include "reproducers/harness.h"

static bool reports_truncation(bool probes)
{
    int out[2] = {0}, in;
    MPI_Request send, receive;
    if (!probes)
        MUST(MPI_Irecv(&in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &receive));
    MUST(MPI_Isend(out, 2, MPI_INT, 0, 0, MPI_COMM_SELF, &send));
    if (probes) {
        MUST(MPI_Probe(0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE));
        MUST(MPI_Irecv(&in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &receive));
    }
    MUST(MPI_Wait(&send, MPI_STATUS_IGNORE));
    return MPI_Wait(&receive, MPI_STATUS_IGNORE) == MPI_ERR_TRUNCATE;
}

REPRODUCER(self_truncation_lost)
{
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    if (!reports_truncation(true))
        give_up("the workaround does not work");
    reach_defect();
    expect(reports_truncation(false), "the message was cut in silence");
}
