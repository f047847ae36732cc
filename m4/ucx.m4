dnl SPDX-License-Identifier: BSD-3-Clause
dnl HOTFIX_CHECK_UCX: UCX's headers, which are optional. Sets UCX_CPPFLAGS and HAVE_UCX.
AC_DEFUN([HOTFIX_CHECK_UCX], [
    AC_ARG_WITH([ucx],
        [AS_HELP_STRING([--with-ucx=PREFIX],
            [UCX's headers @<:@beside Open MPI's, or the system's@:>@])])
    AS_CASE([$with_ucx],
        [no], [hotfix_ucx_places=],
        ["" | yes], [hotfix_ucx_places="$OMPI_PREFIX /usr"],
        [hotfix_ucx_places=$with_ucx])

    hotfix_have_ucx=no
    hotfix_ucx_summary="none: the fixes that need them are left out (Debian: libucx-dev)"
    AC_MSG_CHECKING([for UCX's headers])
    hotfix_saved_CPPFLAGS=$CPPFLAGS
    for hotfix_place in $hotfix_ucx_places; do
        test -f "$hotfix_place/include/ucp/api/ucp.h" || continue
        UCX_CPPFLAGS="-isystem $hotfix_place/include"
        AS_IF([test "$hotfix_place" = /usr], [UCX_CPPFLAGS=])
        CPPFLAGS="$hotfix_saved_CPPFLAGS $UCX_CPPFLAGS"
        AC_COMPILE_IFELSE(
            [AC_LANG_PROGRAM([[#include <ucp/api/ucp.h>]], [[(void)ucp_am_send_nbx;]])],
            [hotfix_have_ucx=yes hotfix_ucx_summary=$hotfix_place/include; break])
    done
    AC_MSG_RESULT([$hotfix_have_ucx])
    AS_IF([test "$hotfix_have_ucx" = yes], [
        AC_CHECK_DECL([UCP_PARAM_FIELD_NODE_LOCAL_ID],
            [UCX_CPPFLAGS="$UCX_CPPFLAGS -DHOTFIX_UCX_HAS_NODE_LOCAL_ID"], [],
            [[#include <ucp/api/ucp.h>]])])
    CPPFLAGS=$hotfix_saved_CPPFLAGS

    AS_IF([test "$hotfix_have_ucx" = no], [
        UCX_CPPFLAGS=-DHOTFIX_WITHOUT_UCX
        AS_IF([test -n "$with_ucx" && test "$with_ucx" != no],
            [AC_MSG_ERROR([no usable ucp/api/ucp.h (UCX 1.10 or later) under $hotfix_ucx_places.
Install it (Debian: libucx-dev; RHEL: ucx-devel), or configure with --without-ucx.])])])
    AC_SUBST([UCX_CPPFLAGS])
    AM_CONDITIONAL([HAVE_UCX], [test "$hotfix_have_ucx" = yes])
])
