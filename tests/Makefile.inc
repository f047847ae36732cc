# SPDX-License-Identifier: BSD-3-Clause
# Each folder of tests lists its own programs. Unit tests are named test-*.
UNIT_TESTS =
PRELOAD_LDFLAGS = -module -avoid-version -shared -rpath /nowhere
include tests/common/Makefile.inc
include tests/coll/Makefile.inc
include tests/hook/Makefile.inc
include tests/io/Makefile.inc
include tests/osc/Makefile.inc
include tests/pml/Makefile.inc
include tests/tool/Makefile.inc

if HAVE_CMOCKA
check_PROGRAMS += $(UNIT_TESTS)
endif

dist-hook:
	cd $(srcdir) && find tests -type f ! -path '*/.*' \
	    ! -name '*.o' ! -name '*.lo' ! -name '*.pyc' \
	    -exec cp --parents -f -t '$(abs_builddir)/$(distdir)' {} +

.PHONY: stage check-programs
check-programs: all $(check_PROGRAMS) $(check_LTLIBRARIES)

# The tests use an installed tree, as users do.
stage: all
	@$(MAKE) $(AM_MAKEFLAGS) -s install DESTDIR='$(abs_builddir)/stage' >/dev/null 2>stage.log || \
	    { cat stage.log; exit 1; }

TEST_ENVIRONMENT = \
    HOTFIX_BUILD='$(abs_builddir)' HOTFIX_BIN='$(abs_builddir)/stage$(bindir)' \
    HOTFIX_PLUGINS='$(abs_builddir)/stage$(plugindir)' \
    HOTFIX_REPRODUCERS='$(abs_builddir)/stage$(reproducerdir)' \
    HOTFIX_UNIT_TESTS='$(UNIT_TESTS)' HOTFIX_OMPI_BIN='$(OMPI_BINDIR)' \
    HOTFIX_OMPI_VERSION='$(OMPI_VERSION)' PYTHONDONTWRITEBYTECODE=1

check-local: stage
	@test -n '$(PYTHON)' || { echo 'make check needs pytest (Debian: python3-pytest)'; exit 1; }
	@$(TEST_ENVIRONMENT) $(PYTHON) -m pytest '$(abs_srcdir)/tests'

CLEANFILES += stage.log
clean-local:
	rm -rf stage other-series
