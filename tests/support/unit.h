/* SPDX-License-Identifier: BSD-3-Clause */
/* cmocka, with the headers that it needs first. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* Its later releases rename some assertions. */
#define CMOCKA_DISABLE_DEPRECATION_WARNINGS
#include <cmocka.h>

#define UNIT_TEST(name) static void name(__attribute__((unused)) void **state)

#endif
