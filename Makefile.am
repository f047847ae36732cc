# SPDX-License-Identifier: BSD-3-Clause
# One make for the whole tree. Each folder lists its own files in a Makefile.inc.
ACLOCAL_AMFLAGS = -I m4

plugindir = $(libdir)/ompi-hotfix
reproducerdir = $(libexecdir)/ompi-hotfix

# Autoconf's own definitions would collide with those in Open MPI's headers.
DEFS = -D_GNU_SOURCE -DHOTFIX_VERSION='"$(VERSION)"' $(VERSION_DEFS) $(ASSERTION_DEFS)
AM_CPPFLAGS = -I$(top_srcdir)
AM_CFLAGS = $(WARNING_CFLAGS) -fvisibility=hidden -pthread

# Code that runs inside Open MPI.
PLUGIN_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/common/host/$(OMPI_SERIES) $(OMPI_CPPFLAGS)
# A plugin names libmpi alone, whose soname all series share, and reaches libopen-pal through it:
# so it loads in the wrong series too, where it can explain why it stands down. It stays mapped
# because the host keeps pointers into it.
PLUGIN_LDFLAGS = -module -avoid-version -shared $(MPI_LDFLAGS) -Wl,-z,now -Wl,-z,nodelete
PLUGIN_LIBADD = libplugin.la -lmpi

# Ordinary MPI programs: reproducers, tests and benchmarks. They also run on 4.1, which lacks the
# successors of the calls that 6.0 deprecates.
PROGRAM_CPPFLAGS = $(AM_CPPFLAGS) -DOMPI_WANT_MPI_INTERFACE_WARNING=0 $(MPI_CPPFLAGS)
PROGRAM_RPATH = -Wl,-rpath,$(MPI_LIBDIR) -Wl,--enable-new-dtags
PROGRAM_LDFLAGS = $(MPI_LDFLAGS) $(MPI_PROGRAM_LIBS) $(PROGRAM_RPATH)

bin_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
noinst_LTLIBRARIES =
plugin_LTLIBRARIES =
reproducer_PROGRAMS =
reproducer_LTLIBRARIES =
dist_reproducer_DATA =
dist_reproducer_SCRIPTS =
EXTRA_PROGRAMS =
CLEANFILES =
EXTRA_DIST = LICENSE NEWS README.md autogen.sh docs scripts .clang-format .clang-tidy .flake8

include common/Makefile.inc
include coll_safebasic/Makefile.inc
include osc_ucxfix/Makefile.inc
include pml_sync/Makefile.inc
include hook_hotfix/Makefile.inc
include io_safefile/Makefile.inc
include loader/Makefile.inc
include reproducers/Makefile.inc
include tool/Makefile.inc
include tests/Makefile.inc
include bench/Makefile.inc

# Automake would drop its own rule for a target that it sees here.
INSTALL_PLUGINS = install-pluginLTLIBRARIES
$(INSTALL_PLUGINS): keep-plugins
.PHONY: keep-plugins
keep-plugins:
	test -n "$(DESTDIR)" || $(srcdir)/scripts/keep-plugins "$(plugindir)"

# Open MPI loads the shared objects themselves, so libtool's descriptions of them stay behind.
install-data-hook:
	rm -f "$(DESTDIR)$(plugindir)"/*.la "$(DESTDIR)$(reproducerdir)"/*.la \
	    "$(DESTDIR)$(loaderdir)"/*.la

uninstall-local:
	for library in $(plugin_LTLIBRARIES); do \
	    rm -f "$(DESTDIR)$(plugindir)/$${library%.la}.so" \
	        "$(DESTDIR)$(loaderdir)/$${library%.la}.so"; done
	for library in $(reproducer_LTLIBRARIES); do \
	    rm -f "$(DESTDIR)$(reproducerdir)/$${library%.la}.so"; done
