# SPDX-License-Identifier: BSD-3-Clause
# Reductions and datatypes.
check_PROGRAMS += job-types
job_types_CPPFLAGS = $(PLUGIN_CPPFLAGS)
job_types_LDFLAGS = $(PROGRAM_LDFLAGS)
job_types_LDADD = libharness.la -lmpi
job_types_SOURCES = tests/hook/external32.c tests/hook/predefined.c tests/hook/predefined.h \
    tests/hook/reductions.c

# Topologies, bindings and constructors.
check_PROGRAMS += job-callers
job_callers_CPPFLAGS = $(PROGRAM_CPPFLAGS)
job_callers_LDFLAGS = $(PROGRAM_LDFLAGS) -Wl,-z,relro,-z,now
job_callers_LDADD = libharness.la -lmpi -ldl
job_callers_SOURCES = tests/hook/callers.c

check_LTLIBRARIES += caller_library.la
caller_library_la_CPPFLAGS = $(PROGRAM_CPPFLAGS)
caller_library_la_LDFLAGS = $(PRELOAD_LDFLAGS) $(PROGRAM_LDFLAGS) -Wl,-z,lazy
caller_library_la_LIBADD = -lmpi
caller_library_la_SOURCES = tests/hook/caller_library.c

check_LTLIBRARIES += hardened.la
hardened_la_LDFLAGS = $(PRELOAD_LDFLAGS)
hardened_la_LIBADD = -ldl
hardened_la_SOURCES = tests/hook/hardened.c

# Partitioned communication and requests.
check_PROGRAMS += job-partitions
job_partitions_CPPFLAGS = $(PROGRAM_CPPFLAGS)
job_partitions_LDFLAGS = $(PROGRAM_LDFLAGS)
job_partitions_LDADD = libharness.la -lmpi -lpthread
job_partitions_SOURCES = tests/hook/partition_draws.c tests/hook/partition_edges.c \
    reproducers/hook/lib/completions.c
