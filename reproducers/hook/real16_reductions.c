/* SPDX-License-Identifier: BSD-3-Clause */
/* MPI_REAL16 is Fortran's REAL*16, which is IEEE's number of 16 bytes and not C's long double. */
#include "common/lib/quad.h"
#include "reproducers/harness.h"

__attribute__((unused)) static void expect_result(MPI_Datatype type, int count, MPI_Op op,
                                                  double first, double second)
{
    hotfix_quad in[2] = {1.5, -2}, in_out[2] = {2.25, 3};
    MUST(MPI_Reduce_local(in, in_out, count, type, op));
    expect(in_out[0] == first && in_out[1] == second, "got %g and %g for %g and %g",
           (double)in_out[0], (double)in_out[1], first, second);
}

REPRODUCER(real16_reductions)
{
    long double extended = 1.5, extended_sum = 2.25;
    reach_defect();
#ifdef MPI_REAL16
    expect_result(MPI_REAL16, 2, MPI_SUM, 3.75, 1);
    expect_result(MPI_REAL16, 2, MPI_PROD, 3.375, -6);
    expect_result(MPI_REAL16, 2, MPI_MIN, 1.5, -2);
    expect_result(MPI_REAL16, 2, MPI_MAX, 2.25, 3);
#endif
#ifdef MPI_COMPLEX32
    int size;
    MUST(MPI_Type_size(MPI_COMPLEX32, &size));
    if (size > 0) {
        expect_result(MPI_COMPLEX32, 1, MPI_SUM, 3.75, 1);
        expect_result(MPI_COMPLEX32, 1, MPI_PROD, 9.375, 0);
    }
#endif
    MUST(MPI_Reduce_local(&extended, &extended_sum, 1, MPI_LONG_DOUBLE, MPI_SUM));
    expect(extended_sum == 3.75, "a sum of long doubles is %Lg", extended_sum);
}
