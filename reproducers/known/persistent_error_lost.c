/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_Waitall and MPI_Testall return MPI_ERR_IN_STATUS if a request failed. Stock returns success
 * for a persistent request that was complete before the call. */
#include "reproducers/known/lib/truncated.h"

REPRODUCER(persistent_error_lost)
{
    MPI_Status status;
    MPI_Request request = truncated_persistent_receive();
    expect_workaround(is_truncation(MPI_Wait(&request, &status)));
    request = truncated_persistent_receive();
    reach_defect();
    expect(MPI_Waitall(1, &request, &status) != MPI_SUCCESS, "the message was cut in silence");
}
