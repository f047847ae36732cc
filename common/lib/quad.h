/* SPDX-License-Identifier: BSD-3-Clause */
/* IEEE's floating-point number of 16 bytes. The compiler brings its arithmetic along. */
#ifndef HOTFIX_QUAD_H
#define HOTFIX_QUAD_H

#include <float.h>

#define HOTFIX_LONG_DOUBLE_IS_QUAD (LDBL_MANT_DIG == 113)

#if HOTFIX_LONG_DOUBLE_IS_QUAD
typedef long double hotfix_quad;
#else
__extension__ typedef __float128 hotfix_quad;
#endif

#endif
