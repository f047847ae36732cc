/* SPDX-License-Identifier: BSD-3-Clause */
/* A sum of unsigned integers wraps in C. Stock's op/avx saturates the 8-bit and 16-bit items that
 * fill a vector register and wraps the rest, so that equal operands give different sums. */
#include "reproducers/harness.h"

enum {
    COUNT = 131,
    OPERAND = 200
};

REPRODUCER(avx_saturated_sum)
{
    unsigned char in[COUNT], sums[COUNT];
    memset(in, OPERAND, sizeof in);
    memset(sums, OPERAND, sizeof sums);
    reach_defect();
    MUST(MPI_Reduce_local(in, sums, COUNT, MPI_UINT8_T, MPI_SUM));
    for (int i = 0; i < COUNT; i++)
        EXPECT_EQUAL(sums[i], (unsigned char)(2 * OPERAND));
}
