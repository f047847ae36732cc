dnl SPDX-License-Identifier: BSD-3-Clause
dnl HOTFIX_TRY_HEADERS(DIR, ACTION-IF-USABLE, ACTION-IF-NOT)
dnl DIR is an include directory as "make install" of Open MPI leaves it: mpi.h, and the internal
dnl headers under openmpi/. Sets OMPI_CPPFLAGS.
AC_DEFUN([HOTFIX_TRY_HEADERS], [
    AC_MSG_CHECKING([for Open MPI $OMPI_SERIES's internal headers in $1])
    OMPI_CPPFLAGS="-isystem $1/openmpi"
    for hotfix_dir in "$1" "$1"/openmpi/opal/mca/event/libevent2022/libevent \
        "$1"/openmpi/opal/mca/event/libevent2022/libevent/include \
        "$1"/openmpi/opal/mca/hwloc/hwloc201/hwloc/include \
        "$MPI_LIBDIR"/../../pmix2/include; do
        AS_IF([test -d "$hotfix_dir" && test "$hotfix_dir" != /usr/include],
            [OMPI_CPPFLAGS="$OMPI_CPPFLAGS -isystem $hotfix_dir"])
    done
    hotfix_saved_CPPFLAGS=$CPPFLAGS
    CPPFLAGS="$CPPFLAGS $OMPI_CPPFLAGS -D_GNU_SOURCE -I$srcdir"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#undef PACKAGE_VERSION
#include "common/host/headers.h"
#if OMPI_MAJOR_VERSION != ${OMPI_SERIES%.*} || OMPI_MINOR_VERSION != ${OMPI_SERIES@%:@*.}
#error these headers are of another series
#endif
]])],
        [AC_MSG_RESULT([yes]); CPPFLAGS=$hotfix_saved_CPPFLAGS; $2],
        [AC_MSG_RESULT([no]); CPPFLAGS=$hotfix_saved_CPPFLAGS; $3])
])

dnl HOTFIX_HEADERS_FROM_SOURCE(TARBALL-OR-DIR): derives them into the build directory, and sets
dnl hotfix_headers. That takes minutes, so a second configure with the same inputs reuses them.
AC_DEFUN([HOTFIX_HEADERS_FROM_SOURCE], [
    AS_IF([test ! -e "$1"],
        [AC_MSG_ERROR([--with-ompi-source takes Open MPI's source, and there is no "$1"])])
    hotfix_headers=ompi-headers
    hotfix_origin=`ls -ldL -- "$1"; printf '%s\n' "$hotfix_ompi_info"`
    AS_IF([test "$hotfix_origin" != "`cat ompi-headers/origin 2>/dev/null`"], [
        AC_MSG_NOTICE([deriving Open MPI's internal headers from $1])
        rm -rf ompi-headers
        "$srcdir/scripts/source-headers" "$hotfix_info_program" "$1" ompi-headers ||
            AC_MSG_ERROR([could not derive the headers from $1; the cause is above])
        printf '%s\n' "$hotfix_origin" >ompi-headers/origin])
])

dnl HOTFIX_CHECK_OMPI_HEADERS: the internal headers, from the first of these: where the user says,
dnl the source that the user names, the install, Debian's packages of the same series.
AC_DEFUN([HOTFIX_CHECK_OMPI_HEADERS], [
    AC_ARG_WITH([ompi-headers],
        [AS_HELP_STRING([--with-ompi-headers=DIR],
            [take Open MPI's internal headers from DIR, which holds mpi.h and openmpi/])])
    AC_ARG_WITH([ompi-source],
        [AS_HELP_STRING([--with-ompi-source=TARBALL|DIR],
            [derive them from Open MPI's source, with the install's own configure options])])
    AC_ARG_ENABLE([download],
        [AS_HELP_STRING([--disable-download],
            [never fetch missing internal headers from Debian's packages])])

    AS_IF([test "$with_ompi_headers" = no], [with_ompi_headers=])
    AS_IF([test "$with_ompi_source" = no], [with_ompi_source=])
    AS_IF([test -n "$with_ompi_headers" && test -n "$with_ompi_source"],
        [AC_MSG_ERROR([give --with-ompi-headers or --with-ompi-source, not both])])
    hotfix_headers=$with_ompi_headers
    AS_IF([test -n "$with_ompi_source"], [HOTFIX_HEADERS_FROM_SOURCE([$with_ompi_source])])
    AS_IF([test -z "$hotfix_headers"], [
        HOTFIX_TRY_HEADERS([$hotfix_ompi_incdir], [hotfix_headers_summary="the install's own"], [
            AS_IF([test "$enable_download" != no], [
                AC_MSG_NOTICE([taking them from Debian's packages (--disable-download forbids this)])
                hotfix_headers=`"$srcdir/scripts/debian-headers" "$OMPI_SERIES"`])
            AS_IF([test -z "$hotfix_headers"],
                [AC_MSG_ERROR([this Open MPI lacks some or all of its internal headers.
Name the tarball of Open MPI $OMPI_VERSION with --with-ompi-source=TARBALL. Or
run "scripts/debian-headers $OMPI_SERIES" on a Debian machine with a package mirror, copy the
directory that it prints, and name that with --with-ompi-headers=DIR.])])])])

    AS_IF([test -n "$hotfix_headers"], [
        hotfix_headers_summary=`cd "$hotfix_headers" 2>/dev/null && pwd` ||
            AC_MSG_ERROR([the header directory $hotfix_headers does not exist])
        HOTFIX_TRY_HEADERS([$hotfix_headers_summary], [],
            [AC_MSG_ERROR([$hotfix_headers lacks complete internal headers of Open MPI $OMPI_SERIES.
It must hold mpi.h and openmpi/ompi_config.h; "scripts/debian-headers $OMPI_SERIES" makes such a
directory. The compiler's message is in config.log.])])])
    AC_SUBST([OMPI_HEADERS], [${hotfix_headers:+$hotfix_headers_summary}])
    AC_SUBST([OMPI_CPPFLAGS])
])
