dnl SPDX-License-Identifier: BSD-3-Clause
dnl HOTFIX_CHECK_COMPILER: C11, the C library, and the warning flags (WARNING_CFLAGS, ASSERTION_DEFS).
AC_DEFUN([HOTFIX_CHECK_COMPILER], [
    AC_ARG_ENABLE([werror],
        [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
    WARNING_CFLAGS="-std=gnu11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes"
    dnl A plugin that calls a function which this libc lacks would link, and then fail to load.
    WARNING_CFLAGS="$WARNING_CFLAGS -Werror=implicit-function-declaration"
    AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
    AC_SUBST([WARNING_CFLAGS])

    AC_ARG_ENABLE([assertions],
        [AS_HELP_STRING([--enable-assertions], [for tests: abort if the code breaks its own rules])])
    AS_IF([test "$enable_assertions" = yes], [ASSERTION_DEFS=-DHOTFIX_ASSERTIONS=1])
    AC_SUBST([ASSERTION_DEFS])

    hotfix_saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -std=gnu11"
    AC_MSG_CHECKING([whether $CC supports C11 atomics])
    AC_LINK_IFELSE(
        [AC_LANG_PROGRAM([[#include <stdatomic.h>]],
                         [[static _Atomic long long n; return (int)atomic_fetch_add(&n, 1);]])],
        [AC_MSG_RESULT([yes])],
        [AC_MSG_RESULT([no])
         AC_MSG_ERROR([$CC lacks C11 atomics; install gcc 4.9 or later, or clang, and set CC])])
    CFLAGS=$hotfix_saved_CFLAGS

    AC_MSG_CHECKING([for glibc 2.17 or later, and the headers of a kernel with memfd_create])
    AC_COMPILE_IFELSE(
        [AC_LANG_PROGRAM([[
#include <features.h>
#include <sys/syscall.h>
#if !__GLIBC_PREREQ(2, 17)
#error this glibc is too old
#endif
]], [[return __NR_memfd_create;]])],
        [AC_MSG_RESULT([yes])],
        [AC_MSG_RESULT([no])
         AC_MSG_ERROR([ompi-hotfix needs glibc 2.17 or later, and the headers of Linux 3.17, RHEL 7.2 or later])])

    dnl Headers configured with a newer compiler name this type. No plugin computes with it.
    AC_CHECK_TYPE([_Float16], [], [CPPFLAGS="$CPPFLAGS -D_Float16=short"])

    AC_SEARCH_LIBS([dlopen], [dl])
])
