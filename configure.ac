dnl SPDX-License-Identifier: BSD-3-Clause
AC_PREREQ([2.69])
AC_INIT([ompi-hotfix], [0.2.0])
AC_CONFIG_SRCDIR([common/catalogue.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar no-define -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static dlopen])

AC_SUBST([VERSION_DEFS], ["m4_bpatsubst(AC_PACKAGE_VERSION, [^\(.*\)\.\(.*\)\.\(.*\)$],
    [-DHOTFIX_MAJOR=\1 -DHOTFIX_MINOR=\2 -DHOTFIX_PATCH=\3])"])

HOTFIX_CHECK_COMPILER
HOTFIX_CHECK_OMPI
HOTFIX_CHECK_OMPI_HEADERS
HOTFIX_CHECK_UCX
HOTFIX_CHECK_JANSSON
HOTFIX_CHECK_TEST_TOOLS

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

cat <<SUMMARY

ompi-hotfix $PACKAGE_VERSION
  Open MPI           $OMPI_VERSION in $OMPI_PREFIX
  Serves             every $OMPI_SERIES release whose layout it can verify at load
  Internal headers   $hotfix_headers_summary
  UCX headers        $hotfix_ucx_summary
  Jansson            $hotfix_jansson_summary
  make check         $hotfix_tests_summary
  Installs into      $prefix

SUMMARY
