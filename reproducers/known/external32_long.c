/* SPDX-License-Identifier: BSD-3-Clause */
/* In external32 a long has 4 bytes. Stock's MPI_Pack_external_size reports its size in memory. */
#include "reproducers/known/lib/workaround.h"

static bool takes_four_bytes(MPI_Datatype type)
{
    MPI_Aint size;
    MUST(MPI_Pack_external_size("external32", 1, type, &size));
    return size == 4;
}

REPRODUCER(external32_long)
{
    expect_workaround(takes_four_bytes(MPI_INT32_T));
    reach_defect();
    expect(takes_four_bytes(MPI_LONG), "the size of a long in external32 is not 4");
}
