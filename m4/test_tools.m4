dnl SPDX-License-Identifier: BSD-3-Clause
dnl HOTFIX_CHECK_TEST_TOOLS: what "make check" needs. Sets PYTHON and HAVE_CMOCKA.
AC_DEFUN([HOTFIX_CHECK_TEST_TOOLS], [
    AC_ARG_VAR([PYTHON], [a Python 3 that has pytest, for make check])
    AC_MSG_CHECKING([for a Python with pytest])
    for hotfix_python in /usr/bin/python3 python3; do
        AS_IF([test -z "$PYTHON" && $hotfix_python -c 'import pytest' 2>/dev/null],
            [PYTHON=`command -v $hotfix_python`])
    done
    AC_MSG_RESULT([${PYTHON:-no}])
    AC_CHECK_HEADER([cmocka.h], [], [], [
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
])
    AM_CONDITIONAL([HAVE_CMOCKA], [test "$ac_cv_header_cmocka_h" = yes])

    hotfix_tests_summary=ready
    AS_IF([test "$ac_cv_header_cmocka_h" != yes],
        [hotfix_tests_summary="skips the unit tests: no cmocka (Debian: libcmocka-dev)"])
    AS_IF([test -z "$PYTHON"],
        [hotfix_tests_summary="cannot run: no pytest (Debian: python3-pytest)"])
])
