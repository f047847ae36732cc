dnl SPDX-License-Identifier: BSD-3-Clause
dnl HOTFIX_OMPI_INFO(VARIABLE, KEY): one value of ompi_info's parsable output.
AC_DEFUN([HOTFIX_OMPI_INFO],
    [$1=`printf '%s\n' "$hotfix_ompi_info" | sed -n 's/^$2://p' | sed 1q`])

dnl HOTFIX_ASK_OMPI: asks ompi_info and not mpicc, whose compiler is often absent (conda-forge).
AC_DEFUN([HOTFIX_ASK_OMPI], [
    AS_CASE([$with_ompi],
        ["" | yes],
        [hotfix_info_program=`command -v ompi_info` ||
            AC_MSG_ERROR([there is no ompi_info on PATH.
Install Open MPI (on Debian: apt-get install openmpi-bin libopenmpi-dev), load its module,
or name it with --with-ompi=PREFIX.])],
        [hotfix_info_program=$with_ompi/bin/ompi_info
         test -x "$hotfix_info_program" ||
            AC_MSG_ERROR([$hotfix_info_program does not exist.
--with-ompi takes the prefix of an Open MPI install: the directory above its bin/.])])

    hotfix_ompi_info=`"$hotfix_info_program" --version 2>&AS_MESSAGE_LOG_FD
                      "$hotfix_info_program" --parsable --path all --config 2>&AS_MESSAGE_LOG_FD`
    OMPI_VERSION=`printf '%s\n' "$hotfix_ompi_info" | sed -n 's/^Open MPI v//p' | sed 1q`
    HOTFIX_OMPI_INFO([OMPI_PREFIX], [path:prefix])
    HOTFIX_OMPI_INFO([OMPI_BINDIR], [path:bindir])
    HOTFIX_OMPI_INFO([MPI_LIBDIR], [path:libdir])
    HOTFIX_OMPI_INFO([hotfix_ompi_incdir], [path:incdir])
    HOTFIX_OMPI_INFO([hotfix_ompi_debug], [option:debug])
    AS_IF([test -z "$OMPI_VERSION" || test -z "$OMPI_PREFIX"],
        [AC_MSG_ERROR([$hotfix_info_program does not run; its output is in config.log])])
])

dnl HOTFIX_READ_OMPI: a cross build cannot run ompi_info, so it takes the release from mpi.h.
AC_DEFUN([HOTFIX_READ_OMPI], [
    OMPI_PREFIX=$with_ompi OMPI_BINDIR=$with_ompi/bin MPI_LIBDIR=$with_ompi/lib
    hotfix_ompi_incdir=$with_ompi/include
    OMPI_VERSION=`sed -En 's/^@%:@define OMPI_(MAJOR|MINOR|RELEASE)_VERSION +//p' \
        "$hotfix_ompi_incdir/mpi.h" 2>&AS_MESSAGE_LOG_FD | paste -sd .`
    AS_IF([test -z "$OMPI_VERSION"],
        [AC_MSG_ERROR([a cross build needs --with-ompi=PREFIX, with Open MPI's include/mpi.h and
lib/libmpi.so in PREFIX. "scripts/debian-headers SERIES ARCHITECTURE" makes such a prefix.])])
])

dnl HOTFIX_CHECK_OMPI: finds the install. Sets OMPI_PREFIX, OMPI_VERSION, OMPI_SERIES, OMPI_BINDIR,
dnl MPI_CPPFLAGS, MPI_LDFLAGS and MPI_LIBDIR.
AC_DEFUN([HOTFIX_CHECK_OMPI], [
    AC_ARG_WITH([ompi],
        [AS_HELP_STRING([--with-ompi=PREFIX], [the Open MPI to fix @<:@the one on PATH@:>@])])
    AC_MSG_CHECKING([for Open MPI])
    AS_IF([test "$with_ompi" = no], [AC_MSG_ERROR([ompi-hotfix cannot be built without Open MPI])],
        [test "$cross_compiling" = yes], [HOTFIX_READ_OMPI], [HOTFIX_ASK_OMPI])
    AC_MSG_RESULT([$OMPI_VERSION in $OMPI_PREFIX])

    AS_CASE([$OMPI_VERSION],
        [4.1.*], [OMPI_SERIES=4.1],
        [5.0.*], [OMPI_SERIES=5.0],
        [6.0.*], [OMPI_SERIES=6.0 MPI_PROGRAM_LIBS=-lopen_mpi],
        [AC_MSG_ERROR([this is Open MPI $OMPI_VERSION, and ompi-hotfix serves 4.1, 5.0 and 6.0.
Name such an install with --with-ompi=PREFIX.])])
    AS_IF([test "$hotfix_ompi_debug" = yes],
        [AC_MSG_WARN([this Open MPI is a debug build, on which the plugins stand down])])

    MPI_CPPFLAGS="-isystem $hotfix_ompi_incdir"
    AS_IF([test "$hotfix_ompi_incdir" = /usr/include], [MPI_CPPFLAGS=])
    MPI_LDFLAGS="-L$MPI_LIBDIR -Wl,-rpath-link,$MPI_LIBDIR -Wl,--allow-shlib-undefined"

    hotfix_saved_CPPFLAGS=$CPPFLAGS hotfix_saved_LDFLAGS=$LDFLAGS hotfix_saved_LIBS=$LIBS
    CPPFLAGS="$CPPFLAGS $MPI_CPPFLAGS" LDFLAGS="$LDFLAGS $MPI_LDFLAGS" LIBS="-lmpi $LIBS"
    AC_MSG_CHECKING([whether an MPI program links])
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[return MPI_Init(0, 0);]])],
        [AC_MSG_RESULT([yes])],
        [AC_MSG_RESULT([no])
         AC_MSG_ERROR([mpi.h in $hotfix_ompi_incdir or libmpi.so in $MPI_LIBDIR is missing or unusable.
Install the development package (Debian: libopenmpi-dev; RHEL: openmpi-devel).
The compiler's message is in config.log.])])
    CPPFLAGS=$hotfix_saved_CPPFLAGS LDFLAGS=$hotfix_saved_LDFLAGS LIBS=$hotfix_saved_LIBS

    AM_CONDITIONAL([HAVE_LARGE_BINDINGS], [test "${OMPI_SERIES%.*}" -ge 6])
    AC_SUBST([OMPI_PREFIX])
    AC_SUBST([OMPI_VERSION])
    AC_SUBST([OMPI_SERIES])
    AC_SUBST([OMPI_BINDIR])
    AC_SUBST([MPI_CPPFLAGS])
    AC_SUBST([MPI_LDFLAGS])
    AC_SUBST([MPI_LIBDIR])
    AC_SUBST([MPI_PROGRAM_LIBS])
])
