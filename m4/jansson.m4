dnl SPDX-License-Identifier: BSD-3-Clause
dnl HOTFIX_CHECK_JANSSON: the library with which the tool reads the log. The plugins do not need
dnl it. Sets JANSSON_LIBS and HAVE_JANSSON.
AC_DEFUN([HOTFIX_CHECK_JANSSON], [
    AC_ARG_VAR([JANSSON_LIBS],
        [how to link Jansson @<:@-ljansson@:>@; -l:libjansson.a makes the tool need only libc])
    : "${JANSSON_LIBS:=-ljansson}"
    AC_MSG_CHECKING([for Jansson])
    hotfix_saved_LIBS=$LIBS
    LIBS="$JANSSON_LIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <jansson.h>]], [[return !json_loads("", 0, 0);]])],
        [hotfix_jansson_summary=yes],
        [hotfix_jansson_summary="no: the commands report and diagnose are left out (Debian: libjansson-dev)"])
    LIBS=$hotfix_saved_LIBS
    AC_MSG_RESULT([$hotfix_jansson_summary])
    AM_CONDITIONAL([HAVE_JANSSON], [test "$hotfix_jansson_summary" = yes])
])
