/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI limits only the greatest length of an info value, so the empty string is one. */
#include "reproducers/harness.h"

static void expect_empty_label(MPI_Info info)
{
    char value[] = "not read";
    int is_set = false;
    MUST(MPI_Info_get(info, "label", sizeof value - 1, value, &is_set));
    expect(is_set && !value[0], "the value is \"%s\"", value);
}

REPRODUCER(info_empty_value)
{
    MPI_Info info, copy;
    MPI_Comm comm;
    MUST(MPI_Info_create(&info));
    MUST(MPI_Info_set(info, "label", "old"));
    reach_defect();
    MUST(MPI_Info_set(info, "label", ""));
    expect_empty_label(info);
    MUST(MPI_Info_set(info, "mpi_assert_no_any_source", ""));
    MUST(MPI_Info_dup(info, &copy));
    expect_empty_label(copy);
    MUST(MPI_Comm_dup_with_info(MPI_COMM_WORLD, copy, &comm));
    MUST(MPI_Comm_free(&comm));
    MUST(MPI_Info_free(&copy));
    MUST(MPI_Info_free(&info));
}
