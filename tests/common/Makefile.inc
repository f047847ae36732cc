# SPDX-License-Identifier: BSD-3-Clause
UNIT_TESTS += test-catalogue
test_catalogue_SOURCES = tests/common/catalogue_test.c tests/support/unit.h
test_catalogue_LDADD = libcatalogue.la -lcmocka

UNIT_TESTS += test-long-catalogue
test_long_catalogue_CPPFLAGS = $(AM_CPPFLAGS) -DHOTFIX_CATALOGUE='"tests/common/long_catalogue.def"'
test_long_catalogue_SOURCES = $(test_catalogue_SOURCES) $(libcatalogue_la_SOURCES) \
    tests/common/long_catalogue.def
nodist_test_long_catalogue_SOURCES = source_sum.c
test_long_catalogue_LDADD = -lcmocka

check_PROGRAMS += job-common
job_common_CPPFLAGS = $(PROGRAM_CPPFLAGS)
job_common_LDFLAGS = $(PROGRAM_LDFLAGS)
job_common_LDADD = libharness.la -lmpi
job_common_SOURCES = tests/common/counters.c tests/common/healthy.c

check_LTLIBRARIES += other_layout.la
other_layout_la_SOURCES = tests/common/other_layout.c
other_layout_la_LDFLAGS = $(PRELOAD_LDFLAGS)

check_LTLIBRARIES += profiler.la
profiler_la_SOURCES = tests/common/profiler.c
profiler_la_LDFLAGS = $(PRELOAD_LDFLAGS) $(PROGRAM_LDFLAGS)
profiler_la_LIBADD = -lmpi

check_LTLIBRARIES += failing_allocator.la
failing_allocator_la_SOURCES = tests/common/failing_allocator.c
failing_allocator_la_LDFLAGS = $(PRELOAD_LDFLAGS)

check_LTLIBRARIES += slow_runtime.la
slow_runtime_la_SOURCES = tests/common/slow_runtime.c
slow_runtime_la_LDFLAGS = $(PRELOAD_LDFLAGS)

check_PROGRAMS += job-logged
job_logged_CPPFLAGS = $(PROGRAM_CPPFLAGS)
job_logged_CFLAGS = $(AM_CFLAGS) -g
job_logged_LDFLAGS = $(PROGRAM_LDFLAGS)
job_logged_LDADD = -lmpi
job_logged_SOURCES = tests/common/logged.c
EXTRA_DIST += tests/common/standard_abi.c
