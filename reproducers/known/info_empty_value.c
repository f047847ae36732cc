/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI limits only the greatest length of an info value. Stock's binding rejects an empty one. */
#include "reproducers/known/lib/workaround.h"

REPRODUCER(info_empty_value)
{
    MPI_Info info;
    MUST(MPI_Info_create(&info));
    expect_workaround(MPI_Info_set(info, "label", "none") == MPI_SUCCESS);
    reach_defect();
    MUST(MPI_Info_set(info, "label", ""));
    MUST(MPI_Info_free(&info));
}
